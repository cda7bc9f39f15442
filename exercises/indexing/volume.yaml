format: 1
kind: indexing
title: Cover a volume with a three-dimensional grid
topic: gpu
difficulty: 3
draw: {dimensions: 3, extent: 30..200, side: 3..12}
