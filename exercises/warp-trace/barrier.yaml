format: 1
kind: warp-trace
title: Trace warps across a barrier
topic: gpu
difficulty: 2
warps: 3
policy: gto
draw: {loads: 2, operations: 3, barrier: true}
