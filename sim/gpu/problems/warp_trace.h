// `kind: warp-trace`: when each warp's instructions are fetched.
#pragma once

#include "sim/gpu/machine/run.h"

typedef struct {
    const Launch *launch;
    // One right trace. Every other has the same instructions in each warp, at other times.
    const GpuRun *run;
} WarpTraceProblem;

// Far more than anyone fills in by hand; they bound the work of judging a table.
enum { WARP_TRACE_MOST_ROWS = 400, WARP_TRACE_MOST_WARPS = 64 };

// Whether the kernel may use what an atomic returns, which depends on the order of the warps.
bool gpu_steers_by_atomics(const Launch *launch);
// Runs and records a launch that a person is to follow by hand. NULL after an error.
const GpuRun *gpu_run_by_hand(Fields fields, const Launch *launch);

// Whether the row tests something: it uses an earlier result, or follows a branch or barrier, or
// starts a block that waits for room.
bool warp_trace_row_tests(const GpuRun *run, const Issue *issue);
