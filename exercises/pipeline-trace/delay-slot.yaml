format: 1
kind: pipeline-trace
title: Trace a loop with a delayed branch
topic: cpu
difficulty: 2
machine: {base: didactic-cpu, branch: delayed, delay_slots: 1}
draw: {loads: 3, operations: 5, next_pass: 2, hazards: 5}
