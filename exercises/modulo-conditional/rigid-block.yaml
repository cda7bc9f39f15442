format: 1
kind: modulo-conditional
title: Predicate an if that is slow as one block
topic: modulo
difficulty: 3
draw:
  operations: 11
  recurrences: 1
  distance: 2
  latency: {load: 1..4, add: 1..4, mul: 2..6}
  ii: 5
  winner: predicated
