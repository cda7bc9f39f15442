// Whether two kernels left the same values in global memory.
#pragma once

#include "sim/gpu/machine/run.h"

// Kernels are compared on the data of seeds 0 and up: digits, which meet the edges of comparisons,
// and 64-bit numbers, on which different formulas differ.
enum { COMPARED_SEEDS = 6 };

typedef struct {
    // NULL if there is no difference.
    const char *array;
    int index;
    int64_t expected;
    int64_t actual;
} Difference;

// Both ran to their end on the data of `seed`. An array that `actual` never names is unchanged.
Difference gpu_results_differ(const GpuRun *expected, const GpuRun *actual, uint64_t seed);

// The options for another kernel that is to do the work of `reference`.
RunOptions gpu_options_against(const GpuRun *reference, uint64_t seed);
