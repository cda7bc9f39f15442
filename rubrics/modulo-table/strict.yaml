format: 1
description: Half of the marks need an answer with no mistake.
criteria:
  - {id: table, weight: 40, metric: table}
  - {id: values, weight: 10, metric: values}
  - {id: no-mistake, weight: 50, metric: valid}
