format: 1
description: Most of the marks for the operations of one iteration, and the rest for a loop that is right.
criteria:
  - {id: body, weight: 60, metric: body}
  - {id: result, weight: 40, metric: equivalent, requires: [follows_rules]}
