format: 1
kind: swp-bug
title: Find the slip in a pipeline
topic: software pipelining
difficulty: 1
method: levels
draw:
  arrays: 3
  operations: 6
  loads: 3
  depth: 6
  moves: 2
  # An index has fewer places to go wrong in, so it is drawn less often.
  mistakes: [wrong-offset, wrong-operation, wrong-operation]
