format: 1
kind: warp-trace
title: Trace warps under loose round robin
topic: gpu
difficulty: 2
warps: 3
policy: lrr
draw: {loads: 3, operations: 4, policy_matters: true}
