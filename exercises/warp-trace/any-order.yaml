format: 1
kind: warp-trace
title: Trace warps in an order of your choice
topic: gpu
difficulty: 1
warps: 3
policy: any
draw: {loads: 3, operations: 4}
