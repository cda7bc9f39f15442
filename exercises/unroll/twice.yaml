format: 1
kind: unroll
title: Unroll a loop twice and schedule it
topic: loops
difficulty: 2
factor: 2
n: 120
draw: {arrays: 2, operations: 5, loads: 2, depth: 6}
