format: 1
name: week4
title: "Week 4: warps, occupancy and divergence"
seed: public example
problems:
  - {id: warps, exercise: warp-trace/two-warps, points: 5}
  - {id: policy, exercise: warp-trace/greedy-then-oldest, points: 6}
  - {id: occupancy, exercise: occupancy/real, points: 4}
  - {id: divergence, exercise: divergence/if-else, points: 5}
