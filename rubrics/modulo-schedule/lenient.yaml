format: 1
description: Most of the marks are for the bounds and a valid schedule at any II.
criteria:
  - {id: bounds, weight: 35, metric: values}
  - {id: schedule, weight: 45, metric: rules}
  - {id: speed, weight: 20, metric: speed, requires: [rules]}
