format: 1
kind: warp-trace
title: Trace warps under a two-level scheduler
topic: gpu
difficulty: 3
warps: 4
policy: two-level
active_warps: 2
draw: {loads: 3, operations: 3, policy_matters: true}
