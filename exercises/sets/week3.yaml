format: 1
name: week3
title: "Week 3: modulo scheduling"
seed: public example
problems:
  - {id: bounds, exercise: modulo-bounds/two-recurrences, points: 4}
  - {id: table, exercise: modulo-table/simple, points: 4}
  - {id: resources, exercise: modulo-schedule/resource-bound, points: 6}
  - {id: recurrence, exercise: modulo-schedule/recurrence-bound, points: 6}
