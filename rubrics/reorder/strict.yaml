format: 1
description: Wrong code earns nothing, and half of the marks need the target.
criteria:
  - {id: speed, weight: 50, metric: speed, requires: [follows_rules]}
  - {id: target, weight: 50, metric: speed, at_least: 1, requires: [follows_rules]}
