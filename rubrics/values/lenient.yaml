format: 1
description: A third of the marks come with getting at least half of the values right.
criteria:
  - {id: values, weight: 2, metric: values}
  - {id: half-right, weight: 1, metric: values, at_least: 0.5}
