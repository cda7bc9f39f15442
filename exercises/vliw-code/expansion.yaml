format: 1
kind: vliw-code
title: Pipeline a loop by modulo variable expansion
topic: modulo
difficulty: 3
min_iterations: 8
draw:
  operations: 6
  recurrences: 0
  latency: {load: 1..3, add: 1..3, mul: 2..4}
  ii: 3
  stages: 4
  unroll: 2
