format: 1
description: Each fault that is repaired counts, and a whole repair adds no needless barrier.
criteria:
  - {id: repaired, weight: 70, metric: repaired}
  - {id: economy, weight: 30, metric: economy}
