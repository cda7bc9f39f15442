// PCRE2 patterns, searched under a counted budget of steps.
#pragma once

#include "base/yaml/node.h"

typedef struct Pattern Pattern;

// `^` and `$` match at each line. The pattern lives in the findings' arena; NULL after an error.
const Pattern *pattern_compile(Findings *findings, const Node *text);
const char *pattern_text(const Pattern *pattern);

typedef struct {
    int count;
    Place first;
    // The search met LIMIT_PATTERN_STEPS, so the count says nothing.
    bool out_of_steps;
} Matches;

// Stops after `most` matches.
Matches pattern_search(const Pattern *pattern, const Source *source, int most);
