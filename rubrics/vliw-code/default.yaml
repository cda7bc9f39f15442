format: 1
description: Code that computes the loop on this machine earns its marks by speed.
criteria:
  - {id: result, weight: 30, metric: equivalent}
  - {id: units, weight: 10, metric: fits_machine, requires: [equivalent]}
  - {id: speed, weight: 60, metric: speed, requires: [equivalent, fits_machine]}
