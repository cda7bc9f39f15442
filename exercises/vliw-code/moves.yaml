format: 1
kind: vliw-code
title: Pipeline a loop with moves, and no unrolling
topic: modulo
difficulty: 3
min_iterations: 8
max_unroll: 1
draw:
  operations: 7
  recurrences: 0
  latency: {load: 1..3, add: 1..3, mul: 2..4}
  ii: 3
  stages: 4
  moves: 1
