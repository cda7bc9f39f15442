format: 1
description: Half of the marks need every value to be right.
criteria:
  - {id: values, weight: 50, metric: values}
  - {id: all-right, weight: 50, metric: valid}
