format: 1
kind: pipeline-trace
title: Trace a loop on a pipeline with one write port
topic: cpu
difficulty: 3
machine: ufv-worksheet
draw: {loads: 3, operations: 6, next_pass: 2, hazards: 6, port_stalls: 1}
