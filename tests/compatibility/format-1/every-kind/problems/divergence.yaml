format: 1
kind: divergence
id: divergence
title: Follow a warp through two branches
machine: {warp_size: 8}
warps: 1
kernel: |
  __global__ void choose(int *v) {
      int t = threadIdx.x;
      int x = v[t];
      if ((t & 6) != 0) {
          x = x * 8;
      } else {
          x = x + 8;
      }
      if (t >= 5) {
          x = x + 3;
          x = x * 9;
      }
      v[t] = x;
  }
feedback: hint
language: en
points: 10
answer_file: divergence.txt
template: |
  instructions =
  active_lanes =
  utilisation =

  PC;Mask;Join;Depth
rubric:
  format: 1
  description: Half of the marks for the masks that a branch decides, and the rest for the other rows, the stack and the totals.
  criteria:
  - {id: sides, weight: 50, metric: hazard_rows}
  - {id: other-rows, weight: 10, metric: other_rows}
  - {id: stack, weight: 20, metric: stack}
  - {id: totals, weight: 20, metric: values}
