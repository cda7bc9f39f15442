format: 1
kind: swp
title: Pipeline a loop that needs one move
topic: software pipelining
difficulty: 1
method: levels
kernel: |
  for i in range(N):
      v[i] = v[i] * v[i] + v[i]
