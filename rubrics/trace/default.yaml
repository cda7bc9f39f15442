format: 1
description: Three quarters of the marks for the rows that test a hazard, and a quarter for the rest.
criteria:
  - {id: hazards, weight: 75, metric: hazard_rows}
  - {id: other-rows, weight: 25, metric: other_rows}
