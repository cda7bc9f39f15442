// `kind: gpu-compiler`: write a kernel's assembly so that it meets a cycle target.
#pragma once

#include "sim/gpu/machine/run.h"

typedef struct {
    const Launch *launch;
    // The kernel as it is written; recorded.
    const GpuRun *plain;
    // 0 if there is none, and any gain is enough.
    int target;
    // The most that an answer may use, predicates included; 0 if only the machine bounds them.
    int registers;
} GpuCompilerProblem;

static inline int gpu_compiler_target(const GpuCompilerProblem *problem) {
    return problem->target ? problem->target : problem->plain->cycles - 1;
}
