// Whether a wrong mask or stack entry follows from the student's own earlier rows.
#pragma once

#include "checker/gpu/divergence/table.h"

// The step must have a row.
bool mask_is_carried(const MaskAlignment *alignment, int step);
bool join_is_carried(const MaskAlignment *alignment, int step);
bool depth_is_carried(const MaskAlignment *alignment, int step);

// Whether the step is the first of one side of a branch, or has a guard that turns lanes off.
bool step_tests_mask(WarpSteps steps, int step);
// Whether its stack entry is not that of the step before.
bool step_tests_stack(WarpSteps steps, int step);
