format: 1
description: Right results in faster code, and the gain towards the target. One slip keeps about half.
criteria:
  - {id: result, weight: 40, metric: result, requires: [faster]}
  - {id: schedule, weight: 30, metric: speed, requires: [result, within_registers]}
  - {id: speed, weight: 30, metric: speed, requires: [equivalent, within_registers]}
