format: 1
kind: control-codes
title: Set stall counts and barriers
topic: gpu
difficulty: 2
draw: {loads: 4, operations: 6, latencies: true, barriers_used: 3, stalls: 4}
