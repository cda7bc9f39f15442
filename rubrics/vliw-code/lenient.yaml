format: 1
description: Most of the marks are for right results, and speed counts even if a unit is overbooked.
criteria:
  - {id: result, weight: 50, metric: equivalent}
  - {id: units, weight: 25, metric: fits_machine, requires: [equivalent]}
  - {id: speed, weight: 25, metric: speed, requires: [equivalent]}
