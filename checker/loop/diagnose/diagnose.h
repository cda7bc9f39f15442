// Why a pipeline is wrong. A cause is the smallest repair that makes the answer, or that part of
// it, right. The verdict never depends on this; only the words and the partial marks do.
#pragma once

#include "base/document/document.h"
#include "checker/loop/diagnose/causes.h"
#include "checker/loop/verify/verdict.h"

typedef struct {
    // How right each part is, from 0 to 1.
    double prologue;
    double loop;
    double epilogue;
    // How surely this is a pipeline of the problem's kernel, from 0 to 1, and of how many busy
    // stages.
    double likeness;
    int stages;
} Diagnosis;

// Reports a wrong verdict: its causes first, and then the symptoms that they do not explain.
// `explanation` may be NULL.
Diagnosis diagnose(Findings *findings, Document *explanation, const Routine *routine,
                   const Verdict *verdict);
