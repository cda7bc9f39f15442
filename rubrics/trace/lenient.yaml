format: 1
description: Every row is worth the same, and a fifth of the marks come with half of the rows.
criteria:
  - {id: rows, weight: 80, metric: rows}
  - {id: half-right, weight: 20, metric: rows, at_least: 0.5}
