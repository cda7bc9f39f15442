format: 1
description: Every part is worth the same.
criteria:
  - {id: parts, weight: 100, metric: parts}
