format: 1
kind: modulo-bounds
title: Bound a loop with an unpipelined divider
topic: modulo
difficulty: 2
machine: vliw-buses
draw:
  operations: 10
  recurrences: 3
  division: true
