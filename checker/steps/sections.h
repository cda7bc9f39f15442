// An answer in several parts: a line such as `[graph]` starts each.
#pragma once

#include "sim/steps/steps.h"

typedef struct {
    // The answer with every other line left blank, so that lines keep their numbers; NULL if the
    // part has nothing but comments.
    const Source *source;
    // The file as a whole if the part has no heading.
    Place heading;
} Section;

// Returns how many headings there are.
int sections_split(Findings *findings, const Source *source, Section sections[PART_COUNT]);
