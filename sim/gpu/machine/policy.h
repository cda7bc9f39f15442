// Which ready warp a scheduler fetches.
#pragma once

#include "base/numbers/random.h"
#include "sim/gpu/machine/core.h"

// Brings the active warps of `two-level` up to date, once at the start of a cycle.
void policy_start_cycle(Core *core, int cycle);

// NULL if no warp is ready. Where the policy leaves a choice, `random` makes it; if that is NULL,
// `greedy-rr` does.
WarpClock *policy_choose(const Core *core, int scheduler, int cycle, Random *random);
// Whether this warp, which is ready, is one that the policy may pick.
bool policy_allows(const Core *core, const WarpClock *warp, int cycle);
