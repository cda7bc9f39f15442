format: 1
description: Most of the marks for any improvement that is right or nearly so.
criteria:
  - {id: body, weight: 45, metric: body, requires: [changed, follows_rules]}
  - {id: result, weight: 25, metric: equivalent, requires: [changed, follows_rules]}
  - {id: speed, weight: 30, metric: speed, requires: [follows_rules]}
