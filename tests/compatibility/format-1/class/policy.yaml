format: 1
due: 2026-03-06T23:59Z
late: {percent: 10, per: 1d}
students:
  s1: {scores: {gpu: 4}, reason: An override.}
