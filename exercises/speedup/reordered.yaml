format: 1
kind: speedup
title: Measure what reordering gains
topic: loops
difficulty: 1
draw: {arrays: 3, operations: 6, loads: 3, depth: 6, division: 1, latencies: true, gain: 4..30}
