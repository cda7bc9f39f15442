format: 1
kind: modulo-conditional
id: modulo-conditional
title: Predicate an if that is slow as one block
machine:
  latency: {load: 3, add: 1, mul: 2}
kernel: |
  for i in range(2, N):
      if x[i] > 6:
          y[i] = (w[i+1] * (d * x[i])) * y[i-2]
      else:
          y[i] = v[i+1] * x[i]
names: [a, c, e, m, f, q, b, p, h, d, z]
feedback: hint
language: en
target: {predicated: 5, reduced: 6}
points: 10
answer_file: modulo-conditional.csv
template: |
  ResMII_predicated =
  RecMII_predicated =
  II_predicated =
  ResMII_reduced =
  RecMII_reduced =
  II_reduced =
  op;predicated;reduced
  a;;
  c;;
  if;;
  e;;
  m;;
  f;;
  q;;
  b;;
  p;;
  h;;
  d;;
  z;;
rubric:
  format: 1
  description: Marks for the bounds, for a valid schedule, and for an II at the target.
  criteria:
  - {id: bounds, weight: 20, metric: values}
  - {id: schedule, weight: 35, metric: rules}
  - id: speed
    weight: 45
    metric: speed
    requires: [rules]
