format: 1
description: Any right pipeline earns four fifths of the marks.
criteria:
  - {id: repaired, weight: 80, metric: pipelined, requires: equivalent}
  - {id: speed, weight: 20, metric: speed}
deductions:
  - {finding: not-one-operation, percent: 10, cap: 50}
  - {finding: too-many-registers, percent: 25}
