format: 1
kind: kernel-recognition
id: kernel-recognition
title: Find a pattern of one iteration
window: 3
machine:
  latency: {load: 2, add: 2, mul: 2}
operations:
  x: {class: load}
  e: {class: load}
  u: {class: add}
  d: {class: mul}
  p: {class: add}
  f: {class: store}
arcs:
- {from: e, to: u}
- {from: u, to: d}
- {from: u, to: p}
- {from: p, to: f}
- {from: x, to: p}
- {from: d, to: p}
- {from: p, to: u, distance: 1}
feedback: hint
language: en
points: 10
answer_file: kernel-recognition.csv
template: |
  cycles =
  iterations =
  cycles_per_iteration =
  cycle;operations
rubric:
  format: 1
  description: Four fifths of the marks are shared among the table's entries, and the rest among the values.
  criteria:
  - {id: table, weight: 80, metric: table}
  - {id: values, weight: 20, metric: values}
