format: 1
description: The rows that need no stall count for more, and safe code earns a fifth even if slow.
criteria:
  - {id: stalls, weight: 30, metric: stalled_rows}
  - {id: other-rows, weight: 20, metric: other_rows}
  - {id: barriers, weight: 30, metric: barriers}
  - {id: safe, weight: 20, metric: safe}
