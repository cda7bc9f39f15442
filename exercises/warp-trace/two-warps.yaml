format: 1
kind: warp-trace
title: Trace two warps
topic: gpu
difficulty: 1
warps: 2
draw: {loads: 3, operations: 4, idle_cycles: [5, 14]}
