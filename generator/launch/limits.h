// A GPU's limits, as a handout states them.
#pragma once

#include "base/document/document.h"
#include "sim/launch/occupancy.h"

// List items: what a multiprocessor holds, and how threads, registers and shared memory are given.
void gpu_limits_describe(Document *document, const GpuLimits *gpu);
