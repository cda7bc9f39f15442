format: 1
name: exam
title: "Exam: pipelines and warps"
seed: public example
problems:
  - {id: cpu, exercise: pipeline-trace/straight, points: 20}
  - {id: loop, exercise: swp/rename, points: 30}
  - {id: modulo, exercise: modulo-schedule/resource-bound, points: 20}
  - {id: gpu, exercise: warp-trace/two-warps, points: 20}
  - {id: occupancy, exercise: occupancy/didactic, points: 10}
