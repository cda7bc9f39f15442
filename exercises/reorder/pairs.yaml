format: 1
kind: reorder
title: Interleave two statements
topic: loops
difficulty: 2
draw: {step: 2, arrays: 2, operations: 7, loads: 4, depth: 6, gain: 12..16}
