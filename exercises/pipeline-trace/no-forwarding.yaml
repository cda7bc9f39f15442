format: 1
kind: pipeline-trace
title: Trace a loop on a pipeline without forwarding
topic: cpu
difficulty: 2
machine: {base: didactic-cpu, forwarding: false}
draw: {loads: 3, operations: 5, next_pass: 2, hazards: 6}
