format: 1
kind: warp-trace
title: Trace warps under oldest first
topic: gpu
difficulty: 2
warps: 3
policy: oldest
draw: {loads: 3, operations: 4, policy_matters: true}
