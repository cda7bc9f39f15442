format: 1
kind: vliw-code
id: vliw-code
title: Pipeline a loop by modulo variable expansion
min_iterations: 8
machine:
  latency: {load: 1, add: 2, mul: 3}
kernel: |
  for i in range(N):
      y[i] = (a * (u[i+1] + c)) * x[i]
names: [q, z, k, p, g, x]
feedback: hint
language: en
target: {ii: 3}
points: 10
answer_file: vliw-code.txt
template: |
  # prologue

  # kernel

  # epilogue
rubric:
  format: 1
  description: Right code earns its marks by speed. A kernel of the right shape earns some even with a slip.
  criteria:
  - {id: result, weight: 20, metric: equivalent}
  - id: units
    weight: 10
    metric: fits_machine
    requires: [equivalent]
  - id: kernel
    weight: 30
    metric: kernel
    requires: [fits_machine]
  - id: speed
    weight: 40
    metric: speed
    requires: [equivalent, fits_machine]
