format: 1
kind: warp-trace
title: Trace two schedulers with narrow units
topic: gpu
difficulty: 3
warps: 4
policy: gto
machine: {schedulers: 2, lanes: {memory: 2, mul: 2}}
draw: {loads: 3, operations: 3}
