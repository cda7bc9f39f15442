// From the bytes that a student saved to the text that a judge reads.
#pragma once

#include "sim/problem/problem.h"

// How many bytes a file of this name may have.
size_t answer_size_limit(const char *name);
// Whether a file of this name is a notebook or a workbook, which may hold several answers.
bool answer_name_is_container(const char *name);

// NULL, after a finding, if the file is too large or holds no text for this problem.
const Source *answer_read(Findings *findings, const Problem *problem, const char *name,
                          Bytes bytes);

// Whether decoded text is blank, or the template however an editor or spreadsheet saved it again.
bool answer_is_untouched(const Problem *problem, const char *text);

typedef enum {
    HOLDS_TEMPLATE,
    // Something that only answer_read can tell more of.
    HOLDS_SOMETHING,
    // These two are for containers: a part that looks like an answer, or is marked as this one.
    HOLDS_LIKELY_ANSWER,
    HOLDS_MARKED_ANSWER,
} Holding;

// A look into a file that keeps nothing, for choosing between files.
Holding answer_glance(const Problem *problem, const char *name, Bytes bytes);
