format: 1
kind: memory-access
id: memory-access
title: Count shared memory bank conflicts
ask: all
accesses:
- {space: shared, type: float, index: "288 * t + 3"}
- {space: shared, type: float, index: "206 - 6 * t"}
- {space: shared, type: float, index: "10 * (t / 4) + 20"}
- {space: shared, type: float, index: "288 * (t % 7) + 2"}
- {space: shared, type: float, index: "14 * (t % 5) + t / 5"}
feedback: hint
language: en
points: 10
answer_file: memory-access.txt
template: |
  # the passes that the access to `a` takes (1 if there is no conflict)
  passes_a =
  # how many different banks the access to `a` touches
  banks_a =
  # the passes that the access to `b` takes (1 if there is no conflict)
  passes_b =
  # how many different banks the access to `b` touches
  banks_b =
  # the passes that the access to `c` takes (1 if there is no conflict)
  passes_c =
  # how many different banks the access to `c` touches
  banks_c =
  # the passes that the access to `d` takes (1 if there is no conflict)
  passes_d =
  # how many different banks the access to `d` touches
  banks_d =
  # the passes that the access to `e` takes (1 if there is no conflict)
  passes_e =
  # how many different banks the access to `e` touches
  banks_e =
rubric:
  format: 1
  description: Every value is worth the same. One that follows from an earlier mistake is right.
  criteria:
  - {id: values, weight: 100, metric: values}
