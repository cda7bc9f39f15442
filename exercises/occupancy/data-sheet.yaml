format: 1
kind: occupancy
title: Read a GPU's data sheet
topic: gpu
difficulty: 1
draw:
  machines: [sm_35, sm_60, sm_75, sm_80, sm_90]
  threads: 48..480
  registers: 17..64
  sheet: true
