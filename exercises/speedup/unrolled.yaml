format: 1
kind: speedup
title: Measure what unrolling gains
topic: loops
difficulty: 2
factor: 2
draw: {arrays: 2, operations: 4, loads: 2, depth: 5, division: 1, latencies: true, unrolled: true, gain: 2..30}
