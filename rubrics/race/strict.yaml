format: 1
description: Nothing until every fault is repaired, and half of the marks need no needless barrier.
criteria:
  - {id: repaired, weight: 50, metric: valid}
  - {id: economy, weight: 50, metric: economy, at_least: 1}
