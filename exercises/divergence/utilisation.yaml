format: 1
kind: divergence
title: Work out a launch's SIMD utilisation
topic: gpu
difficulty: 2
machine: sm_75
trace: false
draw: {ifs: 2, warp_sizes: [8, 12, 16, 20, 24, 32], threads: [36, 60], rows: [10, 16]}
