format: 1
kind: pipeline-trace
id: pipeline-trace
title: Trace a loop with a delayed branch
machine: {base: didactic-cpu, branch: delayed, delay_slots: 1}
instructions: 13
program: |
  loop: ld f7,0(r1)
        ld f9,4(r1)
        sub f3,f7,f6
        mul f4,f9,f3
        ld f5,8(r1)
        mul f2,f3,f5
        mul f10,f4,f2
        mul f1,f10,f2
        addi r1,r1,12
        bne r1,r2,loop
        sd f1,-12(r1)
feedback: hint
language: en
points: 10
answer_file: pipeline-trace.csv
template: |
  Inst;F;D;E;W
  ld f7,0(r1);;;;
  ld f9,4(r1);;;;
  sub f3,f7,f6;;;;
  mul f4,f9,f3;;;;
  ld f5,8(r1);;;;
  mul f2,f3,f5;;;;
  mul f10,f4,f2;;;;
  mul f1,f10,f2;;;;
  addi r1,r1,12;;;;
  bne r1,r2,loop;;;;
  sd f1,-12(r1);;;;
  ld f7,0(r1);;;;
  ld f9,4(r1);;;;
rubric:
  format: 1
  description: Three quarters of the marks for the rows that test a hazard, and a quarter for the rest.
  criteria:
  - {id: hazards, weight: 75, metric: hazard_rows}
  - {id: other-rows, weight: 25, metric: other_rows}
