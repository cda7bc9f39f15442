format: 1
kind: warp-trace
title: Trace warps that miss the cache
topic: gpu
difficulty: 1
warps: 2
draw: {loads: 3, operations: 4, misses: 1}
