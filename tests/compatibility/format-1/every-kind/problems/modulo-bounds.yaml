format: 1
kind: modulo-bounds
id: modulo-bounds
title: Bound a loop with an unpipelined divider
machine:
  base: vliw
  classes:
    div: {unit: div, busy: 5}
  latency: {load: 4, add: 4, mul: 2, div: 14}
operations:
  a: {class: load}
  k: {class: load}
  x: {class: load}
  b: {class: load}
  f: {class: add}
  u: {class: add}
  z: {class: add}
  w: {class: mul}
  h: {class: add}
  m: {class: mul}
  e: {class: mul}
  q: {class: div}
  j: {class: add}
  g: {class: store}
arcs:
- {from: k, to: f}
- {from: f, to: u}
- {from: f, to: z}
- {from: u, to: w}
- {from: u, to: h}
- {from: w, to: m}
- {from: w, to: e}
- {from: h, to: q}
- {from: m, to: j}
- {from: j, to: g}
- {from: a, to: m}
- {from: x, to: m}
- {from: b, to: h}
- {from: z, to: q}
- {from: e, to: q}
- {from: q, to: j}
- {from: u, to: f, distance: 2}
- {from: h, to: f, distance: 1}
- {from: z, to: f, distance: 2}
feedback: hint
language: en
points: 10
answer_file: modulo-bounds.txt
template: |
  ResMII =
  unit =
  RecMII =
  cycle =
  MII =
rubric:
  format: 1
  description: Every value is worth the same. One that follows from an earlier mistake is right.
  criteria:
  - {id: values, weight: 100, metric: values}
