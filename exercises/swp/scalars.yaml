format: 1
kind: swp
title: Pipeline a loop over several arrays, with scalars
topic: software pipelining
difficulty: 2
method: levels
draw: {arrays: 2, in_place: false, scalars: 2, operations: 5, depth: 6, moves: 1}
