format: 1
kind: swp
title: Pipeline a loop whose arcs share their moves
topic: software pipelining
difficulty: 2
method: levels
kernel: |
  for i in range(N):
      v[i] = (2 * v[i] + v[i]) * v[i]
