format: 1
kind: gpu-compiler
title: Compile a kernel with few registers
topic: gpu
difficulty: 3
warps: 2
policy: gto
registers: 4
draw: {statements: 3, operations: 2, loads: 4, reuses: 3, gain: [12, 100]}
