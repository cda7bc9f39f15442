format: 1
description: A fifth of the marks come with earning half of the rest.
criteria:
  - {id: parts, weight: 80, metric: parts}
  - {id: half-right, weight: 20, metric: parts, at_least: 0.5}
