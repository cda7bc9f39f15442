format: 1
description: Most marks are for the idea, a loop that overlaps iterations. Speed counts for a tenth.
criteria:
  - {id: result, weight: 10, metric: equivalent}
  - {id: prologue, weight: 10, metric: prologue, requires: pipelined}
  - {id: loop, weight: 40, metric: loop, requires: pipelined}
  - {id: epilogue, weight: 10, metric: epilogue, requires: pipelined}
  - {id: overlap, weight: 20, metric: overlap, requires: pipelined}
  - {id: speed, weight: 10, metric: speed, requires: [equivalent, pipelined]}
deductions:
  - {finding: not-one-operation, percent: 5, cap: 25}
  - {finding: too-many-registers, percent: 10}
