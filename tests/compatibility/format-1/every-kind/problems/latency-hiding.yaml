format: 1
kind: latency-hiding
id: latency-hiding
title: Count the warps that hide a cache miss
warps: 3
policy: lrr
misses: [g]
program: |
  ld r1, g
  mul r1, r1, 7
  add r1, r1, r1
  ld r2, u
  ld r3, e
  add r1, r2, r1
  add r2, r3, r1
  sd r2, h
machine:
  latency: {store: 3, add: 4, mul: 6, miss: 22}
feedback: hint
language: en
points: 10
answer_file: latency-hiding.txt
template: |
  idle_one_warp =
  idle_cycles =
  cycles =
  fewest_warps =
rubric:
  format: 1
  description: Every value is worth the same. One that follows from an earlier mistake is right.
  criteria:
  - {id: values, weight: 100, metric: values}
