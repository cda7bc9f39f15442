format: 1
description: Right code earns its marks by speed. A kernel of the right shape earns some even with a slip.
criteria:
  - {id: result, weight: 20, metric: equivalent}
  - {id: units, weight: 10, metric: fits_machine, requires: [equivalent]}
  - {id: kernel, weight: 30, metric: kernel, requires: [fits_machine]}
  - {id: speed, weight: 40, metric: speed, requires: [equivalent, fits_machine]}
