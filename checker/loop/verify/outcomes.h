// Two terms with comparisons, taken through every combination of less, equal and greater.
#pragma once

#include "checker/loop/verify/flow.h"

// True only if the terms agree under every combination. Some combinations cannot happen, and `work`
// runs out, so false proves nothing.
bool outcomes_all_agree(const Flow *flow, Differences differences, int64_t *work);
