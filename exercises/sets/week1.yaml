format: 1
name: week1
title: "Week 1: stalls, reordering and unrolling"
seed: public example
problems:
  - {id: trace, exercise: pipeline-trace/loop, points: 6}
  - {id: forwarding, exercise: pipeline-trace/no-forwarding, points: 4}
  - {id: reorder, exercise: reorder/stalls, points: 4}
  - {id: unroll, exercise: unroll/twice, points: 6}
