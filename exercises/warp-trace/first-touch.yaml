format: 1
kind: warp-trace
title: Trace warps that share a cache
topic: gpu
difficulty: 2
warps: 3
policy: lrr
machine: {cache: first-touch}
draw: {loads: 3, operations: 4}
