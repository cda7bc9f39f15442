format: 1
name: homework
title: Pipelines and warps
seed: public example
problems:
  - {id: loop, exercise: swp/balance, points: 10}
  - {id: cpu, exercise: pipeline-trace/loop, points: 5}
  - {id: gpu, exercise: warp-trace/two-warps, points: 5}
