format: 1
kind: swp
id: swp
title: Pipeline a loop in assembly
method: levels
dialect: course
kernel: |
  for i in range(N):
      v[i] = v[i] * v[i] + (v[i] + w[i]) * w[i] + 4
feedback: hint
language: en
target: {cycles_per_iteration: 14}
points: 10
answer_file: swp.s
template: |
  # for i in range(N):
  #     v[i] = v[i] * v[i] + (v[i] + w[i]) * w[i] + 4

  # prologue

  # loop

  # epilogue
rubric:
  format: 1
  description: Prologue, loop and epilogue are marked apart. Only a pipeline earns more than a twentieth, and only right code earns speed.
  criteria:
  - {id: result, weight: 5, metric: equivalent}
  - {id: prologue, weight: 10, metric: prologue, requires: pipelined}
  - {id: loop, weight: 30, metric: loop, requires: pipelined}
  - {id: epilogue, weight: 10, metric: epilogue, requires: pipelined}
  - {id: overlap, weight: 20, metric: overlap, requires: pipelined}
  - id: speed
    weight: 25
    metric: speed
    requires: [equivalent, pipelined]
  deductions:
  - {finding: not-one-operation, percent: 10, cap: 50}
  - {finding: too-many-registers, percent: 25}
