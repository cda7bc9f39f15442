format: 1
kind: swp
title: Pipeline a loop with a recurrence through memory
topic: software pipelining
difficulty: 3
draw: {arrays: 2, recurrence: [1, 3], operations: 6, depth: 7, moves: 5}
