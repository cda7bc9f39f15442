// `kind: latency-hiding`: the idle cycles that some warps leave, and the fewest that leave none.
#pragma once

#include "sim/gpu/machine/run.h"

typedef struct {
    const Launch *launch;
    // With the problem's own warps; recorded.
    const GpuRun *run;
    // The idle cycles with 1, 2, ... warps, up to the first 0.
    IntList idle;
} LatencyHidingProblem;

// Empty if no number of warps up to LAUNCH_MOST_BARE_WARPS runs with no idle cycle.
IntList idle_cycles_by_warps(Arena *arena, const Launch *launch);
