format: 1
kind: modulo-registers
title: Count registers for modulo variable expansion
topic: modulo
difficulty: 2
machine: vliw-wide
draw: {operations: 8, recurrences: 1, ii: 3, unroll: 3..4}
