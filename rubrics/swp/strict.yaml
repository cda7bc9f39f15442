format: 1
description: Four fifths of the marks need a right pipeline, and half of those need the target.
criteria:
  - {id: loop, weight: 20, metric: loop, requires: pipelined}
  - {id: result, weight: 40, metric: equivalent, requires: pipelined}
  - {id: speed, weight: 40, metric: speed, at_least: 1, requires: [equivalent, pipelined]}
deductions:
  - {finding: not-one-operation, percent: 25}
  - {finding: too-many-registers, percent: 50}
