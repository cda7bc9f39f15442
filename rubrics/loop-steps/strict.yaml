format: 1
description: Half of the marks of each part need it to have no mistake.
criteria:
  - {id: parts, weight: 50, metric: parts}
  - {id: parts-right, weight: 50, metric: parts_right}
