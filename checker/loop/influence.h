#pragma once

#include "checker/loop/verify/verdict.h"

// For each step of the trial's run, whether it does real work: its value changes with the arrays,
// and the results change with its value. Work on scalars alone does not, nor does a zero or a term
// that cancels, however long it is carried.
const bool *influence_find(const Trial *trial);
