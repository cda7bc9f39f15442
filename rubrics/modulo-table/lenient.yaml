format: 1
description: The values are worth more, and a fifth of the marks come with half of the table.
criteria:
  - {id: table, weight: 50, metric: table}
  - {id: values, weight: 30, metric: values}
  - {id: half-right, weight: 20, metric: table, at_least: 0.5}
