format: 1
kind: modulo-bounds
title: Bound the initiation interval
topic: modulo
difficulty: 1
draw:
  operations: 12
  recurrences: 2
  latency: {load: 1..4, add: 1..9, mul: 2..12}
