format: 1
kind: pipeline-trace
title: Trace a loop through the pipeline
topic: cpu
difficulty: 1
draw: {loads: 3, operations: 5, next_pass: 2, hazards: 5}
