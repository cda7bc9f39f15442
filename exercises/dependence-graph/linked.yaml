format: 1
kind: dependence-graph
title: Draw the graph of two linked statements
topic: loops
difficulty: 2
draw: {step: 2, linked: true, arrays: 2, operations: 10, loads: 4, depth: 7, moves: 5}
