format: 1
kind: modulo-table
id: modulo-table
title: Fill in a reservation table with buses and stages
machine: vliw-buses
operations:
  k: {class: load}
  f: {class: load}
  z: {class: add}
  m: {class: add}
  r: {class: mul}
  v: {class: mul}
  x: {class: store}
arcs:
- {from: k, to: z}
- {from: k, to: m}
- {from: f, to: r}
- {from: r, to: v}
- {from: v, to: x}
- {from: f, to: v}
- {from: z, to: m}
- {from: m, to: v}
- {from: z, to: z, distance: 2}
schedule:
  ii: 6
  start: {k: 0, f: 1, z: 2, m: 7, r: 3, v: 11, x: 16}
feedback: hint
language: en
points: 10
answer_file: modulo-table.csv
template: |
  stages =
  slot;mem;source;add1;add2;mul1;mul2;result
  0;;;;;;;
  1;;;;;;;
  2;;;;;;;
  3;;;;;;;
  4;;;;;;;
  5;;;;;;;
rubric:
  format: 1
  description: Four fifths of the marks are shared among the table's entries, and the rest among the values.
  criteria:
  - {id: table, weight: 80, metric: table}
  - {id: values, weight: 20, metric: values}
