format: 1
kind: warp-trace
title: Trace blocks that wait for registers
topic: gpu
difficulty: 3
blocks: 3
threads_per_block: 4
policy: lrr
machine: {registers: 32}
draw: {loads: 3, operations: 4, resident_blocks: 2, hazards: 16}
