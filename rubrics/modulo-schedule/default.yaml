format: 1
description: Marks for the bounds, for a valid schedule, and for an II at the target.
criteria:
  - {id: bounds, weight: 20, metric: values}
  - {id: schedule, weight: 35, metric: rules}
  - {id: speed, weight: 45, metric: speed, requires: [rules]}
