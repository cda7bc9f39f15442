format: 1
kind: gpu-compiler
id: gpu-compiler
title: Compile a kernel with few registers
warps: 2
policy: gto
registers: 4
kernel: |
  __global__ void compute(int *a, int *b, int *d, int *h, int *u, int *v, int *y) {
      int i = threadIdx.x;
      u[i] = y[i] * 3 + d[i];
      v[i] = 2 - u[i] - y[i];
      a[i] = b[i] * d[i] + h[i];
  }
feedback: hint
language: en
target: {cycles: 35}
points: 10
answer_file: gpu-compiler.s
template: |
  # Write your assembly here.
rubric:
  format: 1
  description: Right results in faster code, and the gain towards the target. One slip keeps about half.
  criteria:
  - id: result
    weight: 40
    metric: result
    requires: [faster]
  - id: schedule
    weight: 30
    metric: speed
    requires: [result, within_registers]
  - id: speed
    weight: 30
    metric: speed
    requires: [equivalent, within_registers]
