format: 1
description: All or nothing. The pipeline must be right and meet the target.
criteria:
  - {id: repaired, weight: 100, metric: speed, at_least: 1}
deductions:
  - {finding: not-one-operation, percent: 10, cap: 50}
  - {finding: too-many-registers, percent: 25}
