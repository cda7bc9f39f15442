format: 1
kind: reorder
title: Reorder a loop to cut its stalls
topic: loops
difficulty: 1
draw: {arrays: 3, operations: 6, loads: 3, depth: 6, gain: 8}
