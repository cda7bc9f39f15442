loop: ld   f1,0(r3)
      mul  f2,f1,f1
      mul  f3,f2,7
      ld   f4,0(r4)
      ld   f5,0(r1)
      mul  f6,f1,f5
      mul  f7,f4,f6
      add  f8,f3,f7
      mul  f9,f8,f8
      sd   f9,0(r1)
      addi r1,r1,4
      addi r3,r3,4
      addi r4,r4,4
      bne  r1,r2,loop
