format: 1
kind: swp-bug
title: Find the misconception in a pipeline
topic: software pipelining
difficulty: 2
method: levels
draw:
  arrays: 2
  operations: 4
  loads: 2
  depth: 5
  moves: 2
  mistakes: [missing-rename, missing-balance, wrong-order]
