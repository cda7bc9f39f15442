// `kind: pipeline-trace`: fill in the F, D, E and W cycles of a program on the CPU.
#pragma once

#include "sim/cpu/trace.h"

typedef struct {
    Cpu cpu;
    const Source *source;
    // The right table.
    CpuTrace trace;
} PipelineTraceProblem;

// The rows that test something carry most of the marks.
static inline bool cpu_row_tests_hazard(const CpuRow *row) {
    return cpu_row_waits(row) > 0 || row->follows_branch;
}
