format: 1
kind: modulo-schedule
title: Schedule tridiagonal elimination
topic: modulo
difficulty: 2
machine: vliw
kernel: |
  for i in range(1, N):
      x[i] = z[i] * (y[i] - x[i - 1])
