format: 1
description: Half of the marks need a graph with no mistake.
criteria:
  - {id: arcs, weight: 25, metric: arcs}
  - {id: levels, weight: 10, metric: levels}
  - {id: depth, weight: 5, metric: depth_right}
  - {id: moves, weight: 10, metric: moves_right}
  - {id: no-mistake, weight: 50, metric: valid}
