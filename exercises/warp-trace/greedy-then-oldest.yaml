format: 1
kind: warp-trace
title: Trace warps under greedy then oldest
topic: gpu
difficulty: 2
warps: 3
policy: gto
draw: {loads: 3, operations: 4, policy_matters: true}
