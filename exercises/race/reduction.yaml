format: 1
kind: race
title: Repair a reduction whose barrier is misplaced
topic: gpu
difficulty: 2
machine: {registers: 256}
blocks: 2
threads_per_block: 8
draw: {exchanges: 2, local_steps: 2, misplaced_barrier: true, missing_barriers: 1}
