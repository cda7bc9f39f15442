format: 1
kind: occupancy
id: occupancy
title: Choose the best block size
machine: sm_90
registers_per_thread: 47
shared_per_block: 6052
block_sizes: [96, 256, 288, 512, 832]
feedback: hint
language: en
points: 10
answer_file: occupancy.txt
template: |
  # the resident warps with blocks of 96 threads
  warps_at_96 =
  # the resident warps with blocks of 256 threads
  warps_at_256 =
  # the resident warps with blocks of 288 threads
  warps_at_288 =
  # the resident warps with blocks of 512 threads
  warps_at_512 =
  # the resident warps with blocks of 832 threads
  warps_at_832 =
  # the block size, of those offered, with the highest occupancy (of several, any one)
  best_block_size =
rubric:
  format: 1
  description: Every value is worth the same. One that follows from an earlier mistake is right.
  criteria:
  - {id: values, weight: 100, metric: values}
