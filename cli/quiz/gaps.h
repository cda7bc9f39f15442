// Which of a problem's values can be marked by comparing numbers, with no judge at hand.
#pragma once

#include "generator/handout/moodle.h"

typedef struct {
    GapList gaps;
    // Values that are not numbers, and so have many spellings.
    StringList left_out;
} Gaps;

// No gaps unless the whole answer is lines of `name = value`, and the judge refuses every other
// number that is tried in the place of each.
Gaps gaps_find(Arena *arena, const Variant *variant);
