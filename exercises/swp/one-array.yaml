format: 1
kind: swp
title: Pipeline a loop over one array
topic: software pipelining
difficulty: 2
method: levels
draw: {operations: 5, depth: 6, moves: 2}
