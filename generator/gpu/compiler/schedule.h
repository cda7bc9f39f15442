// The reference compiler: list scheduling under a register limit, timed on the simulator.
#pragma once

#include "generator/gpu/compiler/values.h"
#include "sim/gpu/machine/launch.h"

typedef struct {
    // NULL if no order that it tried keeps to the registers and fits the machine.
    const char *listing;
    int cycles;
} Compiled;

// The fastest of a fixed number of orders, which need not be the fastest there is. A limit of 0
// leaves the registers to the machine.
Compiled gpu_compile(Arena *arena, const Launch *launch, const ValueGraph *graph, int registers);
