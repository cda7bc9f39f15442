format: 1
kind: swp
title: Pipeline a loop of step 2 with linked statements
topic: software pipelining
difficulty: 3
method: levels
draw: {step: 2, linked: true, operations: 5, depth: 6, moves: 3}
