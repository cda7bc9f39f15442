// Stock files with gaps, such as scripts and workflows.
#pragma once

#include "base/memory/arena.h"

// The stock file at `path` with each `@NAME@` filled in. `gaps` holds names and values in turn, as
// NAMES makes them. Values go in as they are, so the caller escapes them.
const char *stock_fill(Arena *arena, const char *path, const char *const *gaps);
