format: 1
name: quiz
title: "Quiz: the numbers of a GPU"
seed: public example
problems:
  - {id: indexing, exercise: indexing/vector, points: 5}
  - {id: occupancy, exercise: occupancy/data-sheet, points: 5}
  - {id: coalescing, exercise: memory-access/coalescing, points: 5}
  - {id: banks, exercise: memory-access/banks, points: 5}
