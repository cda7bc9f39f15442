format: 1
kind: translate
title: Translate a stencil with a scalar
topic: loops
difficulty: 2
draw: {stencil: 1, in_place: false, scalars: 1, operations: 6, loads: 3, depth: 6}
