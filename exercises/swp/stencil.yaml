format: 1
kind: swp
title: Pipeline a stencil
topic: software pipelining
difficulty: 3
method: levels
draw: {stencil: 1, operations: 5, depth: 6, moves: 2}
