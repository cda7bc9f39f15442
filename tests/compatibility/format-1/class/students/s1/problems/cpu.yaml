format: 1
kind: pipeline-trace
id: cpu
title: Trace a loop through the pipeline
points: 5
instructions: 13
program: |
  loop: ld f9,0(r1)
        ld f10,4(r1)
        mul f7,f10,f9
        ld f4,8(r1)
        sub f5,f10,f7
        add f1,f4,f9
        mul f6,f1,f3
        mul f8,f5,f6
        addi r1,r1,12
        sd f8,-12(r1)
        bne r1,r2,loop
feedback: hint
language: en
answer_file: cpu.csv
template: |
  Inst;F;D;E;W
  ld f9,0(r1);;;;
  ld f10,4(r1);;;;
  mul f7,f10,f9;;;;
  ld f4,8(r1);;;;
  sub f5,f10,f7;;;;
  add f1,f4,f9;;;;
  mul f6,f1,f3;;;;
  mul f8,f5,f6;;;;
  addi r1,r1,12;;;;
  sd f8,-12(r1);;;;
  bne r1,r2,loop;;;;
  ld f9,0(r1);;;;
  ld f10,4(r1);;;;
rubric:
  format: 1
  description: Half of the marks need a table with no mistake.
  criteria:
  - {id: hazards, weight: 40, metric: hazard_rows}
  - {id: other-rows, weight: 10, metric: other_rows}
  - {id: no-mistake, weight: 50, metric: valid}
