format: 1
kind: loop-steps
title: From a kernel to an unrolled loop
topic: loops
difficulty: 3
factor: 2
n: 120
draw: {arrays: 3, operations: 6, loads: 3, depth: 6, moves: 2, gain: 6..10}
