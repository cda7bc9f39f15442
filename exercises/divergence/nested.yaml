format: 1
kind: divergence
title: Follow a warp through nested branches
topic: gpu
difficulty: 2
machine: {warp_size: 8}
warps: 1
draw: {ifs: 3, nesting: 2, depth: [4, 5], rows: [15, 20]}
