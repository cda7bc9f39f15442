format: 1
description: Most of the marks need a loop that is right.
criteria:
  - {id: body, weight: 25, metric: body}
  - {id: result, weight: 75, metric: equivalent, requires: [follows_rules]}
