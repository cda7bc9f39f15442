// The GPU's assembly. docs/gpu.md gives its grammar.
#pragma once

#include "sim/gpu/code/program.h"

// NULL after an error; each bad line is reported.
GpuProgram *gpu_assembly_parse(Findings *findings, const Source *source);
