format: 1
description: Half of the marks need an answer with no mistake.
criteria:
  - {id: sides, weight: 30, metric: hazard_rows}
  - {id: stack, weight: 10, metric: stack}
  - {id: totals, weight: 10, metric: values}
  - {id: no-mistake, weight: 50, metric: valid}
