format: 1
description: Speed marks need the target.
criteria:
  - {id: result, weight: 30, metric: valid}
  - {id: speed, weight: 70, metric: speed, at_least: 1, requires: [valid]}
