format: 1
kind: gpu-compiler
title: Compile a kernel that keeps its data in registers
topic: gpu
difficulty: 2
warps: 2
policy: lrr
registers: 8
draw: {statements: 2, operations: 3, loads: 4, reuses: 2, gain: [12, 100]}
