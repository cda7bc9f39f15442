format: 1
kind: swp
title: Pipeline a sum
topic: software pipelining
difficulty: 2
method: levels
draw: {arrays: 2, reduction: true, operations: 6, depth: 6, moves: 1}
