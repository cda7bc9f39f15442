// From the bytes that a student saved to the text that a judge reads.
#pragma once

#include "sim/problem/problem.h"

// How many bytes a file of this name may have.
size_t answer_size_limit(const char *name);

// NULL, after a finding, if the file is too large or holds no text for this problem.
const Source *answer_read(Findings *findings, const Problem *problem, const char *name,
                          Bytes bytes);

// Whether decoded text is blank, or the template however an editor or spreadsheet saved it again.
bool answer_is_untouched(const Problem *problem, const char *text);
