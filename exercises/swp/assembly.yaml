format: 1
kind: swp
title: Pipeline a loop in assembly
topic: software pipelining
difficulty: 2
method: levels
dialect: course
draw: {arrays: 2, operations: 5, loads: 2, depth: 6, moves: 2}
