format: 1
kind: unroll
title: Unroll a loop three times, with an iteration left over
topic: loops
difficulty: 3
factor: 3
n: 100
machine: hennessy-patterson
element_size: 8
dialect: mips64
draw: {arrays: 2, scalars: 1, operations: 5, loads: 2, depth: 6}
