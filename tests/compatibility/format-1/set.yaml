format: 1
name: hw1
seed: the fixtures of format 1
checker: none
handouts: []
repo: repos/{student}.git
problems:
  - {id: loop, exercise: swp/balance, points: 10}
  - {id: cpu, exercise: pipeline-trace/loop, points: 5, rubric: strict}
  - {id: gpu, exercise: warp-trace/two-warps, points: 5}
