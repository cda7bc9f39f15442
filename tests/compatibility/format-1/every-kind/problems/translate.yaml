format: 1
kind: translate
id: translate
title: Translate a loop over three arrays
kernel: |
  for i in range(N):
      v[i] = (7 * (w[i] * w[i]) + x[i] * (w[i] * v[i])) ** 2
feedback: hint
language: en
points: 10
answer_file: translate.s
template: |
  # for i in range(N):
  #     v[i] = (7 * (w[i] * w[i]) + x[i] * (w[i] * v[i])) ** 2

  # Translate the loop into assembly
rubric:
  format: 1
  description: Most of the marks for the operations of one iteration, and the rest for a loop that is right.
  criteria:
  - {id: body, weight: 60, metric: body}
  - id: result
    weight: 40
    metric: equivalent
    requires: [follows_rules]
