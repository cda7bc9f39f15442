format: 1
kind: reorder
id: reorder
title: Interleave two statements
kernel: |
  for i in range(0, N, 2):
      v[i] = (v[i] + (v[i] - 7)) * w[i] - 2
      v[i+1] = (w[i+1] - v[i+1]) ** 2 + 7
feedback: hint
language: en
target: {cycles_per_iteration: 22}
points: 10
answer_file: reorder.s
template: |
  # for i in range(0, N, 2):
  #     v[i] = (v[i] + (v[i] - 7)) * w[i] - 2
  #     v[i+1] = (w[i+1] - v[i+1]) ** 2 + 7

  # Reorder the loop
rubric:
  format: 1
  description: Most of the marks for speed, which wrong code does not earn. The plain loop earns nothing.
  criteria:
  - id: body
    weight: 20
    metric: body
    requires: [changed, follows_rules]
  - id: result
    weight: 20
    metric: equivalent
    requires: [changed, follows_rules]
  - id: speed
    weight: 60
    metric: speed
    requires: [follows_rules]
