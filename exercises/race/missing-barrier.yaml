format: 1
kind: race
title: Add the barriers that a kernel lacks
topic: gpu
difficulty: 1
machine: {registers: 256}
blocks: 2
threads_per_block: 8
draw: {exchanges: 3, local_steps: 2, missing_barriers: 2}
