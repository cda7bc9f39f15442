format: 1
kind: latency-hiding
title: Count the warps that hide a kernel's latency
topic: gpu
difficulty: 1
warps: 2
policy: lrr
draw:
  loads: 2
  operations: 3
  latency: {load: [6, 20], store: [2, 12], add: [2, 5], mul: [3, 8]}
  fewest_warps: [4, 21]
