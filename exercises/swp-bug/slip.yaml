format: 1
kind: swp-bug
title: Find the slip in a pipeline
topic: software pipelining
difficulty: 1
method: levels
draw:
  arrays: 2
  operations: 4
  loads: 2
  depth: 5
  moves: 1
  mistakes: [wrong-offset, wrong-operation]
