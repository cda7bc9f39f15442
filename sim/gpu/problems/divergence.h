// `kind: divergence`: a warp's active mask and stack at each step, and the launch's utilisation.
#pragma once

#include "base/numbers/fraction.h"
#include "sim/gpu/machine/run.h"

typedef LIST(const Executed *) WarpSteps;

typedef struct {
    const Launch *launch;
    const GpuRun *run;
    // The warp whose steps are asked for, from 0; GPU_NONE if only the totals are.
    int warp;
} DivergenceProblem;

// They keep a table short enough to write, and a run small enough to record.
enum { DIVERGENCE_MOST_ROWS = 400, DIVERGENCE_MOST_INSTRUCTIONS = 50000 };

const GpuRun *divergence_run(Findings *findings, const Launch *launch);
WarpSteps divergence_steps(Arena *arena, const GpuRun *run, int warp);
Fraction divergence_utilisation(const GpuRun *run);
// `PC;Mask;Join;Depth`, with each instruction beside its PC if `is_worked`.
Grid *divergence_table(Arena *arena, const GpuRun *run, int warp, bool is_worked);
