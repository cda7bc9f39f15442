format: 1
description: A schedule earns nothing unless it is valid, and speed marks need the target.
criteria:
  - {id: bounds, weight: 20, metric: values}
  - {id: schedule, weight: 30, metric: valid}
  - {id: speed, weight: 50, metric: speed, at_least: 1, requires: [valid]}
