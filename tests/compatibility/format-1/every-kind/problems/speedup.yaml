format: 1
kind: speedup
id: speedup
title: Measure what reordering gains
machine:
  latency: {load: 2, add: 2, mul: 5, div: 11}
plain: |
  loop: ld   f1,0(r3)
        ld   f2,0(r1)
        div  f3,f1,f2
        add  f4,f3,3
        ld   f5,0(r4)
        mul  f6,f2,f5
        sub  f7,f6,f1
        mul  f8,f7,3
        mul  f9,f4,f8
        sd   f9,0(r1)
        addi r1,r1,4
        addi r3,r3,4
        addi r4,r4,4
        bne  r1,r2,loop
reordered: |
  loop: ld   f1,0(r3)
        ld   f2,0(r1)
        ld   f5,0(r4)
        div  f3,f1,f2
        mul  f6,f2,f5
        addi r1,r1,4
        addi r3,r3,4
        addi r4,r4,4
        sub  f7,f6,f1
        mul  f8,f7,3
        add  f4,f3,3
        mul  f9,f4,f8
        sd   f9,-4(r1)
        bne  r1,r2,loop
feedback: hint
language: en
points: 10
answer_file: speedup.txt
template: |
  # the cycles that one pass of the plain loop takes
  cycles_plain =
  # the plain loop's cycles per instruction
  cpi_plain =
  # the cycles that one pass of the reordered loop takes
  cycles_reordered =
  # the reordered loop's cycles per instruction
  cpi_reordered =
  # how many times as fast as the plain loop the reordered one is
  speedup_reordered =
rubric:
  format: 1
  description: Every value is worth the same. One that follows from an earlier mistake is right.
  criteria:
  - {id: values, weight: 100, metric: values}
