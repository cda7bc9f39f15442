format: 1
kind: latency-hiding
title: Count the warps that hide a cache miss
topic: gpu
difficulty: 2
warps: 3
policy: lrr
draw:
  loads: 3
  operations: 4
  misses: 1
  latency: {store: [2, 12], add: [2, 4], mul: [3, 6], miss: [16, 40]}
  fewest_warps: [5, 32]
