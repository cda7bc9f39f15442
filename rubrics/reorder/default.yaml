format: 1
description: Most of the marks for speed, which wrong code does not earn. The plain loop earns nothing.
criteria:
  - {id: body, weight: 20, metric: body, requires: [changed, follows_rules]}
  - {id: result, weight: 20, metric: equivalent, requires: [changed, follows_rules]}
  - {id: speed, weight: 60, metric: speed, requires: [follows_rules]}
