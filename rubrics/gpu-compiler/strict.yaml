format: 1
description: Nothing for wrong results, and half of the marks need the target.
criteria:
  - {id: speed, weight: 50, metric: speed, requires: [equivalent, within_registers]}
  - {id: target, weight: 50, metric: speed, at_least: 1, requires: [equivalent, within_registers]}
