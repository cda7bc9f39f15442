format: 1
kind: swp
title: Pipeline a loop of step 2
topic: software pipelining
difficulty: 2
method: levels
draw: {step: 2, operations: 5, depth: 5, moves: 2}
