# The loop in the pictures of this folder, which `make pictures` draws.
format: 1
kind: swp
method: levels
kernel: |
  for i in range(N):
      v[i] = v[i] * v[i] + v[i]
