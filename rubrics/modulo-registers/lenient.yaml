format: 1
description: Lifetimes and counts earn their marks on any schedule that places every operation.
criteria:
  - {id: schedule, weight: 20, metric: rules}
  - {id: speed, weight: 10, metric: speed, requires: [rules]}
  - {id: lifetimes, weight: 30, metric: lifetimes}
  - {id: counts, weight: 40, metric: values}
