format: 1
description: Most of the marks come with right results in code that is faster at all.
criteria:
  - {id: result, weight: 70, metric: result, requires: [faster]}
  - {id: schedule, weight: 30, metric: speed, requires: [result, within_registers]}
