// Marks the values of a worksheet, carrying the student's errors forward.
#pragma once

#include "checker/answer/values.h"
#include "sim/worksheet/worksheet.h"

// Sets QUIZ_METRICS. Returns false, after an error, if the answer gives none of the values.
bool questions_judge(Attempt *attempt, const Questions *questions);
// Whether the text gives any of the values.
bool questions_fit(Arena *arena, const Questions *questions, const Source *source);
