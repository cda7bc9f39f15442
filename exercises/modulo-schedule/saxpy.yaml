format: 1
kind: modulo-schedule
title: Schedule SAXPY
topic: modulo
difficulty: 1
machine: vliw
kernel: |
  for i in range(N):
      y[i] = a * x[i] + y[i]
