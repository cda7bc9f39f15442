format: 1
description: Nearly all the marks are for the operations of one iteration.
criteria:
  - {id: body, weight: 85, metric: body}
  - {id: result, weight: 15, metric: equivalent, requires: [follows_rules]}
