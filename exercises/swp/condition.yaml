format: 1
kind: swp
title: Pipeline a loop with an if
topic: software pipelining
difficulty: 3
method: levels
draw: {arrays: 2, condition: true, operations: 4, depth: 5, moves: 2}
