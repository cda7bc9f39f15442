format: 1
kind: warp-trace
title: Trace warps under greedy round robin
topic: gpu
difficulty: 2
warps: 3
policy: greedy-rr
draw: {loads: 3, operations: 4, policy_matters: true}
