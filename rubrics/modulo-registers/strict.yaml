format: 1
description: Nothing earns marks unless the schedule is valid.
criteria:
  - {id: speed, weight: 40, metric: speed, at_least: 1, requires: [valid]}
  - {id: lifetimes, weight: 28, metric: lifetimes, requires: [valid, near_target]}
  - {id: counts, weight: 32, metric: values, requires: [valid, near_target]}
