format: 1
kind: control-codes
title: Share and reuse three barriers
topic: gpu
difficulty: 3
machine: {barriers: 3}
draw: {loads: 7, operations: 9, latencies: true, barriers_used: 3, stalls: 6}
