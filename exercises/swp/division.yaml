format: 1
kind: swp
title: Hide the latency of a division
topic: software pipelining
difficulty: 3
draw: {arrays: 2, division: 1, operations: 5, depth: 6, moves: 2}
