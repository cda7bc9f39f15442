// Waiting for files to change. It looks instead of asking the system to tell, which also works on
// network and Windows drives, and with editors that save by renaming.
#pragma once

#include "base/memory/list.h"

// A number that changes when any of these files does, or any file up to `depth` folders down.
// Hidden files, such as an editor's own, do not count.
uint64_t watch_state(StringList paths, int depth);

// Returns when the state differs from `state` and has settled.
void watch_wait(StringList paths, int depth, uint64_t state);
