format: 1
kind: indexing
id: indexing
title: Cover an image with a two-dimensional grid
elements: [795, 733]
block: [30, 9]
block_index: [25, 67]
thread_index: [27, 6]
feedback: hint
language: en
points: 10
answer_file: indexing.txt
template: |
  # `gridDim.x`, the fewest blocks that cover the array that way
  blocks_x =
  # `gridDim.y`, the fewest blocks that cover the array that way
  blocks_y =
  # the blocks in the whole grid
  blocks =
  # the threads of the grid that have no element
  idle_threads =
  # the warps in one block
  warps_per_block =
  # the lanes of a block's last warp that have no thread
  empty_lanes =
  # the position along x of thread T in the whole grid
  global_x =
  # the position along y of thread T in the whole grid
  global_y =
  # the index of T's element, counted through the whole array
  global_index =
  # the number of T within its block
  thread_number =
  # the warp of T within its block
  warp =
  # the lane of T within its warp
  lane =
rubric:
  format: 1
  description: Every value is worth the same. One that follows from an earlier mistake is right.
  criteria:
  - {id: values, weight: 100, metric: values}
