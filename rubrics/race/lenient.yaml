format: 1
description: Each fault that is repaired counts, and needless barriers cost little.
criteria:
  - {id: repaired, weight: 90, metric: repaired}
  - {id: economy, weight: 10, metric: economy}
