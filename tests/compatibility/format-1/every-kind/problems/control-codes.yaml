format: 1
kind: control-codes
id: control-codes
title: Set stall counts and barriers
machine:
  latency: {add: 4, mul: 7}
  barriers: 6
  back_to_back: 0
program: |
  ld r1, a
  ld r2, b
  ld r3, c
  ld r4, d
  mul r5, r1, r4
  sub r6, r2, r4
  mul r7, r5, r2
  add r8, r3, r5
  add r9, r7, r8
  add r10, r6, r9
  sd r10, z
feedback: hint
language: en
points: 10
answer_file: control-codes.csv
template: |
  Inst;Stall;Set;Wait
  ld r1, a;;;
  ld r2, b;;;
  ld r3, c;;;
  ld r4, d;;;
  mul r5, r1, r4;;;
  sub r6, r2, r4;;;
  mul r7, r5, r2;;;
  add r8, r3, r5;;;
  add r9, r7, r8;;;
  add r10, r6, r9;;;
  sd r10, z;;;
rubric:
  format: 1
  description: Half of the marks for the rows that must stall, most of the rest for the barriers.
  criteria:
  - {id: stalls, weight: 50, metric: stalled_rows}
  - {id: other-rows, weight: 10, metric: other_rows}
  - {id: barriers, weight: 40, metric: barriers}
