format: 1
kind: swp-bug
id: swp-bug
title: Find the misconception in a pipeline
method: levels
kernel: |
  for i in range(N):
      v[i] = w[i] * (v[i] * w[i] * (v[i] + v[i]))
code: |
  # prologue
  f1 = w[0]
  f2 = v[0]
  f3 = f2 * f1
  f4 = f2 + f2
  f7 = f1
  f1 = w[1]
  f2 = v[1]
  f4 = f3 * f4
  f3 = f2 * f1
  f4 = f2 + f2
  f8 = f7
  f7 = f1
  f1 = w[2]
  f2 = v[2]
  f6 = f8 * f4
  f4 = f3 * f4
  f3 = f2 * f1
  f4 = f2 + f2
  f8 = f7
  f7 = f1
  f1 = w[3]
  f2 = v[3]
  # loop
  for i in range(N-4):
      v[i] = f6
      f6 = f8 * f4
      f4 = f3 * f4
      f3 = f2 * f1
      f4 = f2 + f2
      f8 = f7
      f7 = f1
      f1 = w[i+4]
      f2 = v[i+4]
  # epilogue
  v[N-4] = f6
  f6 = f8 * f4
  f4 = f3 * f4
  f3 = f2 * f1
  f4 = f2 + f2
  f8 = f7
  f7 = f1
  v[N-3] = f6
  f6 = f8 * f4
  f4 = f3 * f4
  f8 = f7
  v[N-2] = f6
  f6 = f8 * f4
  v[N-1] = f6
feedback: hint
language: en
target: {cycles_per_iteration: 13}
points: 10
answer_file: swp-bug.py
template: |
  # prologue
  f1 = w[0]
  f2 = v[0]
  f3 = f2 * f1
  f4 = f2 + f2
  f7 = f1
  f1 = w[1]
  f2 = v[1]
  f4 = f3 * f4
  f3 = f2 * f1
  f4 = f2 + f2
  f8 = f7
  f7 = f1
  f1 = w[2]
  f2 = v[2]
  f6 = f8 * f4
  f4 = f3 * f4
  f3 = f2 * f1
  f4 = f2 + f2
  f8 = f7
  f7 = f1
  f1 = w[3]
  f2 = v[3]
  # loop
  for i in range(N-4):
      v[i] = f6
      f6 = f8 * f4
      f4 = f3 * f4
      f3 = f2 * f1
      f4 = f2 + f2
      f8 = f7
      f7 = f1
      f1 = w[i+4]
      f2 = v[i+4]
  # epilogue
  v[N-4] = f6
  f6 = f8 * f4
  f4 = f3 * f4
  f3 = f2 * f1
  f4 = f2 + f2
  f8 = f7
  f7 = f1
  v[N-3] = f6
  f6 = f8 * f4
  f4 = f3 * f4
  f8 = f7
  v[N-2] = f6
  f6 = f8 * f4
  v[N-1] = f6
rubric:
  format: 1
  description: Only a right pipeline earns marks, and half of them are for keeping its speed.
  criteria:
  - {id: repaired, weight: 50, metric: overlap, requires: equivalent}
  - {id: speed, weight: 50, metric: speed}
  deductions:
  - {finding: not-one-operation, percent: 10, cap: 50}
  - {finding: too-many-registers, percent: 25}
