format: 1
kind: pipeline-trace
id: cpu
title: Trace a loop through the pipeline
points: 5
instructions: 13
program: |
  loop: ld f9,0(r1)
        ld f3,4(r1)
        mul f5,f7,f9
        ld f6,8(r1)
        mul f1,f6,f3
        add f8,f3,f1
        mul f4,f8,f5
        add f10,f9,f4
        sd f10,0(r1)
        addi r1,r1,12
        bne r1,r2,loop
feedback: hint
language: en
answer_file: cpu.csv
template: |
  Inst;F;D;E;W
  ld f9,0(r1);;;;
  ld f3,4(r1);;;;
  mul f5,f7,f9;;;;
  ld f6,8(r1);;;;
  mul f1,f6,f3;;;;
  add f8,f3,f1;;;;
  mul f4,f8,f5;;;;
  add f10,f9,f4;;;;
  sd f10,0(r1);;;;
  addi r1,r1,12;;;;
  bne r1,r2,loop;;;;
  ld f9,0(r1);;;;
  ld f3,4(r1);;;;
rubric:
  format: 1
  description: Half of the marks need a table with no mistake.
  criteria:
  - {id: hazards, weight: 40, metric: hazard_rows}
  - {id: other-rows, weight: 10, metric: other_rows}
  - {id: no-mistake, weight: 50, metric: valid}
