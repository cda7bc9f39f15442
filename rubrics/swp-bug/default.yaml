format: 1
description: Only a right pipeline earns marks, and half of them are for keeping its speed.
criteria:
  - {id: repaired, weight: 50, metric: overlap, requires: equivalent}
  - {id: speed, weight: 50, metric: speed}
deductions:
  - {finding: not-one-operation, percent: 10, cap: 50}
  - {finding: too-many-registers, percent: 25}
