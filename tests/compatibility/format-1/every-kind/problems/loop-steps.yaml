format: 1
kind: loop-steps
id: loop-steps
title: From a kernel to an unrolled loop
factor: 2
n: 120
kernel: |
  for i in range(N):
      v[i] = (5 * x[i] ** 2) ** 2 * (v[i] + w[i] + x[i])
feedback: hint
language: en
targets: {reorder: 25, unroll: 13.5}
points: 10
answer_file: loop-steps.txt
template: |
  [translate]
  # Translate the loop into assembly

  [graph]
  # The arcs, one a line, as 1 -> 2

  # The instructions on each level
  level 1:

  depth =
  moves =

  [reorder]
  # Reorder the loop

  [unroll]
  # Unroll and schedule the loop

  [speedup]
  # the cycles that one pass of the plain loop takes
  cycles_plain =
  # the plain loop's cycles per instruction
  cpi_plain =
  # the cycles that one pass of the reordered loop takes
  cycles_reordered =
  # the reordered loop's cycles per instruction
  cpi_reordered =
  # how many times as fast as the plain loop the reordered one is
  speedup_reordered =
  # the cycles that one pass of the unrolled loop takes
  cycles_unrolled =
  # the unrolled loop's cycles per instruction
  cpi_unrolled =
  # how many times as fast as the plain loop the unrolled one is
  speedup_unrolled =
rubric:
  format: 1
  description: Every part is worth the same.
  criteria:
  - {id: parts, weight: 100, metric: parts}
