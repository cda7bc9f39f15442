format: 1
kind: swp
title: Pipeline a loop by renaming
topic: software pipelining
difficulty: 1
method: levels
draw: {arrays: 2, operations: 5, loads: 2, depth: 5, moves: 0}
