format: 1
kind: modulo-bounds
title: Bound a loop with an unpipelined divider
topic: modulo
difficulty: 2
machine: {base: vliw, classes: {div: {unit: div, busy: 5}}}
draw:
  operations: 14
  recurrences: 3
  division: true
  latency: {load: 1..4, add: 1..9, mul: 2..12, div: 5..15}
