// How near wrong code comes to the kernel, for partial marks. Whether it is right is not decided
// here.
#pragma once

#include "checker/loop/verify/verdict.h"

// How many operations of the kernel's first iteration the answer lacks. One that is done rightly on
// the result of an earlier slip is not lacking. The trial's run must have ended by itself.
int slips_count(const Trial *trial);
