format: 1
kind: pipeline-trace
id: cpu
title: Trace a loop through the pipeline
points: 5
instructions: 13
program: |
  loop: ld f10,0(r1)
        ld f4,4(r1)
        ld f7,8(r1)
        mul f1,f10,f4
        mul f8,f7,f1
        sub f6,f1,f8
        mul f5,f10,f6
        mul f9,f5,f10
        sd f9,0(r1)
        addi r1,r1,12
        bne r1,r2,loop
feedback: hint
language: en
answer_file: cpu.csv
template: |
  Inst;F;D;E;W
  ld f10,0(r1);;;;
  ld f4,4(r1);;;;
  ld f7,8(r1);;;;
  mul f1,f10,f4;;;;
  mul f8,f7,f1;;;;
  sub f6,f1,f8;;;;
  mul f5,f10,f6;;;;
  mul f9,f5,f10;;;;
  sd f9,0(r1);;;;
  addi r1,r1,12;;;;
  bne r1,r2,loop;;;;
  ld f10,0(r1);;;;
  ld f4,4(r1);;;;
rubric:
  format: 1
  description: Half of the marks need a table with no mistake.
  criteria:
  - {id: hazards, weight: 40, metric: hazard_rows}
  - {id: other-rows, weight: 10, metric: other_rows}
  - {id: no-mistake, weight: 50, metric: valid}
