format: 1
kind: warp-trace
id: warp-trace
title: Trace warps in an order of your choice
warps: 3
policy: any
program: |
  ld r1, n
  ld r2, x
  ld r4, m
  sub r2, r4, r2
  add r2, r1, r2
  mul r1, r2, 4
  sub r1, r1, r4
  sd r1, z
feedback: hint
language: en
points: 10
answer_file: warp-trace.csv
template: |
  PC;Inst;Warp;Fetch;Decode;Exec;W
  0;ld r1, n;w1;;;;
  1;ld r2, x;w1;;;;
  2;ld r4, m;w1;;;;
  3;sub r2, r4, r2;w1;;;;
  4;add r2, r1, r2;w1;;;;
  5;mul r1, r2, 4;w1;;;;
  6;sub r1, r1, r4;w1;;;;
  7;sd r1, z;w1;;;;
  0;ld r1, n;w2;;;;
  1;ld r2, x;w2;;;;
  2;ld r4, m;w2;;;;
  3;sub r2, r4, r2;w2;;;;
  4;add r2, r1, r2;w2;;;;
  5;mul r1, r2, 4;w2;;;;
  6;sub r1, r1, r4;w2;;;;
  7;sd r1, z;w2;;;;
  0;ld r1, n;w3;;;;
  1;ld r2, x;w3;;;;
  2;ld r4, m;w3;;;;
  3;sub r2, r4, r2;w3;;;;
  4;add r2, r1, r2;w3;;;;
  5;mul r1, r2, 4;w3;;;;
  6;sub r1, r1, r4;w3;;;;
  7;sd r1, z;w3;;;;
rubric:
  format: 1
  description: Three quarters of the marks for the rows that test a hazard, and a quarter for the rest.
  criteria:
  - {id: hazards, weight: 75, metric: hazard_rows}
  - {id: other-rows, weight: 25, metric: other_rows}
