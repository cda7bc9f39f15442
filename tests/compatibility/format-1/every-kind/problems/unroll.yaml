format: 1
kind: unroll
id: unroll
title: Unroll a loop three times, with an iteration left over
factor: 3
n: 100
machine: hennessy-patterson
element_size: 8
dialect: mips64
kernel: |
  for i in range(N):
      v[i] = w[i] + 7 - 7 * ((w[i] + a) * v[i])
feedback: hint
language: en
target: {cycles_per_iteration: 9}
points: 10
answer_file: unroll.s
template: |
  ; for i in range(N):
  ;     v[i] = w[i] + 7 - 7 * ((w[i] + a) * v[i])

  ; Unroll and schedule the loop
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
