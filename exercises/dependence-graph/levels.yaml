format: 1
kind: dependence-graph
title: Draw and level a dependence graph
topic: loops
difficulty: 1
dialect: course
draw: {arrays: 4, operations: 9, loads: 4, depth: 6, moves: 4}
