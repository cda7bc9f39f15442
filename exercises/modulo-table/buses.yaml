format: 1
kind: modulo-table
title: Fill in a reservation table with buses and stages
topic: modulo
difficulty: 2
machine: vliw-buses
draw: {operations: 7, recurrences: 1, distance: 2, ii: 6}
