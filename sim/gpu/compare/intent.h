// What a kernel with races is meant to do, and how far it is from that.
#pragma once

#include "sim/gpu/compare/results.h"

// Runs block after block, and line by line: every thread finishes a line, one after another, before
// any starts a later one. Barriers do nothing, and each thread is recorded as a warp of its own.
const GpuRun *gpu_run_line_by_line(Findings *findings, const Launch *launch, RunOptions options);

// A copy in which the barrier at `pc` does nothing; with GPU_NONE, every barrier.
const Launch *launch_without_barrier(Arena *arena, const Launch *launch, int pc);

typedef struct {
    // The barriers that part of a block never reaches.
    IntList stuck;
    // The run without those, and its races.
    const GpuRun *run;
    // The greater of the two numbers, as a misplaced barrier and its race are one fault.
    int count;
} SyncFaults;

// Each fault is an error in `findings`.
SyncFaults gpu_find_sync_faults(Findings *findings, const Launch *launch, RunOptions options);

// An access in `original`, to an array that it writes, which the same thread does not make in
// `repaired`; NULL if there is none. Both runs are recorded. An atomic reads and writes.
const Issue *gpu_lost_access(Arena *arena, const GpuRun *original, const GpuRun *repaired);
