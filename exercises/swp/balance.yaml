format: 1
kind: swp
title: Pipeline a loop that needs balancing
topic: software pipelining
difficulty: 2
method: levels
draw: {arrays: 2, operations: 5, loads: 2, depth: 6, moves: 2}
