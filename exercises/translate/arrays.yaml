format: 1
kind: translate
title: Translate a loop over three arrays
topic: loops
difficulty: 1
draw: {arrays: 3, operations: 6, loads: 3, depth: 6}
