format: 1
kind: occupancy
title: Find what limits occupancy on a real GPU
topic: gpu
difficulty: 2
ask: all
draw:
  machines: [sm_35, sm_60, sm_75, sm_80, sm_90]
  threads: 48..480
  registers: 17..96
  shared: 1000..24000
