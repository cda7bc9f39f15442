format: 1
description: Most of the marks are for the arcs.
criteria:
  - {id: arcs, weight: 70, metric: arcs}
  - {id: levels, weight: 20, metric: levels}
  - {id: depth, weight: 5, metric: depth_right}
  - {id: moves, weight: 5, metric: moves_right}
