format: 1
kind: modulo-schedule
title: Schedule a first sum
topic: modulo
difficulty: 1
machine: vliw
kernel: |
  for i in range(1, N):
      x[i] = x[i - 1] + y[i]
