format: 1
kind: modulo-schedule
id: modulo-schedule
title: Schedule with reservation tables
machine: vliw-buses
operations:
  e: {class: load}
  k: {class: load}
  x: {class: mul}
  d: {class: add}
  z: {class: add}
  a: {class: add}
  m: {class: store}
arcs:
- {from: k, to: x}
- {from: e, to: d}
- {from: k, to: z}
- {from: x, to: a}
- {from: a, to: m}
- {from: d, to: a}
- {from: z, to: a}
- {from: a, to: x, distance: 2}
feedback: hint
language: en
target: {ii: 6}
points: 10
answer_file: modulo-schedule.csv
template: |
  ResMII =
  RecMII =
  II =
  op;cycle
  e;
  k;
  x;
  d;
  z;
  a;
  m;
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
