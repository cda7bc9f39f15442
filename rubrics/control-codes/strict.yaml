format: 1
description: Code with a hazard loses half of the marks, and slow code a fifth.
criteria:
  - {id: stalls, weight: 25, metric: stalled_rows}
  - {id: other-rows, weight: 5, metric: other_rows}
  - {id: barriers, weight: 20, metric: barriers}
  - {id: safe, weight: 30, metric: safe, requires: [barriers, stalled_rows]}
  - {id: no-mistake, weight: 20, metric: valid}
