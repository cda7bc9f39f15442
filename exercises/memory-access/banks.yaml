format: 1
kind: memory-access
title: Count shared memory bank conflicts
topic: gpu
difficulty: 2
ask: all
draw:
  shared: [stride, reverse, groups, wrap, columns]
