// The worked solution of a software pipeline.
#pragma once

#include "generator/loop/overlap.h"

void worked_add_steps(Document *steps, const LoopProblem *problem, const Overlap *overlap,
                      bool is_by_levels, const char *answer);

// The first passes of some code that is known to run, stage by stage.
Grid *worked_trace(Arena *arena, const LoopProblem *problem, const char *code);
