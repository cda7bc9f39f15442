format: 1
kind: modulo-table
title: Fill in a modulo reservation table
topic: modulo
difficulty: 1
draw: {operations: 9, recurrences: 1, ii: 4}
