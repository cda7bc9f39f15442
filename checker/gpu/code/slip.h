// Looks for one change that makes wrong assembly right, to put the finding on its cause.
#pragma once

#include "sim/gpu/compare/results.h"

typedef struct {
    // The instruction at fault; GPU_NONE if no single change was found.
    int pc;
    // What the change is, as a sentence.
    const char *repair;
    // Of the repaired code.
    int cycles;
} Slip;

// `references` has the right kernel's run for each of COMPARED_SEEDS.
Slip slip_find(Arena *arena, const Launch *answer, const GpuRun *const *references);
