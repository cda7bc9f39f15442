format: 1
kind: occupancy
title: Choose the best block size
topic: gpu
difficulty: 3
draw:
  machines: [sm_35, sm_60, sm_80, sm_90]
  registers: 17..80
  shared: 1000..16000
  sizes: 5
