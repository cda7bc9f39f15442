format: 1
kind: divergence
title: Follow a warp through a loop that its threads leave in turn
topic: gpu
difficulty: 3
machine: {warp_size: 8}
warps: 1
draw: {ifs: 1, loops: 1, depth: [3, 5], rows: [20, 28]}
