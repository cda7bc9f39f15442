format: 1
kind: memory-access
title: Count global memory transactions
topic: gpu
difficulty: 1
ask: all
draw:
  global: [offset, stride, reverse, wrap, rows]
  types: [short, float, double]
