// The subset of CUDA C. docs/gpu.md says what is in it.
#pragma once

#include "sim/gpu/code/program.h"

// NULL after an error. The places of the program's instructions lead into the CUDA text.
GpuProgram *cuda_lower(Findings *findings, const Source *source);
