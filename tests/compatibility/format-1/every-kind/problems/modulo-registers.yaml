format: 1
kind: modulo-registers
id: modulo-registers
title: Count registers for modulo variable expansion
machine: vliw-wide
operations:
  q: {class: load}
  c: {class: load}
  k: {class: mul}
  m: {class: add}
  e: {class: add}
  z: {class: mul}
  v: {class: add}
  h: {class: store}
arcs:
- {from: q, to: k}
- {from: c, to: m}
- {from: c, to: e}
- {from: m, to: z}
- {from: z, to: v}
- {from: z, to: h}
- {from: k, to: v}
- {from: e, to: v}
- {from: v, to: h}
- {from: e, to: e, distance: 1}
feedback: hint
language: en
target: {ii: 3}
points: 10
answer_file: modulo-registers.csv
template: |
  II =
  stages =
  unroll =
  registers =
  max_live =
  op;cycle;lifetime
  q;;
  c;;
  k;;
  m;;
  e;;
  z;;
  v;;
  h;;
rubric:
  format: 1
  description: Marks for the schedule, and for the lifetimes and counts that follow from it.
  criteria:
  - {id: schedule, weight: 20, metric: rules}
  - id: speed
    weight: 20
    metric: speed
    requires: [rules]
  - id: lifetimes
    weight: 28
    metric: lifetimes
    requires: [near_target]
  - id: counts
    weight: 32
    metric: values
    requires: [near_target]
