format: 1
kind: swp
title: Pipeline two separate statements
topic: software pipelining
difficulty: 2
method: levels
kernel: |
  for i in range(0, N, 2):
      v[i] = v[i] + 2
      v[i+1] = v[i+1] * 2 + v[i+1]
