format: 1
kind: gpu-compiler
title: Reorder a kernel to meet a cycle target
topic: gpu
difficulty: 1
warps: 2
policy: lrr
registers: 6
draw: {loads: 4, operations: 5, stores: 2, misses: 1, gain: [8, 100]}
