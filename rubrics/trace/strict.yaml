format: 1
description: Half of the marks need a table with no mistake.
criteria:
  - {id: hazards, weight: 40, metric: hazard_rows}
  - {id: other-rows, weight: 10, metric: other_rows}
  - {id: no-mistake, weight: 50, metric: valid}
