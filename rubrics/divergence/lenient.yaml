format: 1
description: Every row is worth the same, and the stack counts little.
criteria:
  - {id: rows, weight: 65, metric: rows}
  - {id: stack, weight: 10, metric: stack}
  - {id: totals, weight: 25, metric: values}
