loop: ld   f1,0(r1)
      ld   f7,4(r3)
      sub  f2,f1,7
      ld   f8,4(r1)
      sub  f9,f7,f8
      add  f3,f1,f2
      ld   f4,0(r3)
      addi r1,r1,8
      addi r3,r3,8
      mul  f5,f3,f4
      mul  f10,f9,f9
      sub  f6,f5,2
      add  f11,f10,7
      sd   f6,-8(r1)
      sd   f11,-4(r1)
      bne  r1,r2,loop
