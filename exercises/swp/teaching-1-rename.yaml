format: 1
kind: swp
title: Pipeline a loop of four levels
topic: software pipelining
difficulty: 1
method: levels
kernel: |
  for i in range(N):
      v[i] = (v[i] + v[i]) ** 2
