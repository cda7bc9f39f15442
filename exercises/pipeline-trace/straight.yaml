format: 1
kind: pipeline-trace
title: Trace straight-line code through the pipeline
topic: cpu
difficulty: 1
draw: {loads: 3, operations: 5, loop: false, hazards: 4}
