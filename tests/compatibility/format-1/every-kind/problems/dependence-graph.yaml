format: 1
kind: dependence-graph
id: dependence-graph
title: Draw and level a dependence graph
dialect: course
kernel: |
  for i in range(N):
      v[i] = (x[i] + (x[i] + 9 + y[i])) * (y[i] - v[i] + (y[i] - x[i]) * (w[i] * v[i]))
order: [3, 1, 9, 8, 2, 6, 4, 5, 7, 10, 11, 12, 13, 14]
feedback: hint
language: en
points: 10
answer_file: dependence-graph.txt
template: |
  #  1  ld   f3,0(r4)
  #  2  ld   f1,0(r3)
  #  3  ld   f9,0(r5)
  #  4  sub  f8,f3,f1
  #  5  add  f2,f1,9
  #  6  ld   f6,0(r1)
  #  7  add  f4,f2,f3
  #  8  add  f5,f1,f4
  #  9  sub  f7,f3,f6
  # 10  mul  f10,f9,f6
  # 11  mul  f11,f8,f10
  # 12  add  f12,f7,f11
  # 13  mul  f13,f5,f12
  # 14  sd   f13,0(r1)
  # The arcs, one a line, as 1 -> 2

  # The instructions on each level
  level 1:

  depth =
  moves =
rubric:
  format: 1
  description: Half of the marks for the arcs, and half for the levels and what follows from them.
  criteria:
  - {id: arcs, weight: 50, metric: arcs}
  - {id: levels, weight: 20, metric: levels}
  - {id: depth, weight: 10, metric: depth_right}
  - {id: moves, weight: 20, metric: moves_right}
