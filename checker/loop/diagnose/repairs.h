// The search for small repairs that make a loop's body right.
#pragma once

#include "checker/loop/diagnose/body.h"
#include "checker/loop/diagnose/edits.h"

typedef struct {
    Edits edits;
    // The body after them.
    Operations operations;
    int stride;
    // Separate mistakes. All missing moves are one misconception, and so is all missing renaming.
    int mistakes;
    Causes causes;
} Repair;

typedef LIST(Repair) Repairs;

// Repairs of one or two mistakes, each checked to make the body right. If the body is right as it
// is, they are its other right forms, one edit away, which may suit the prologue and epilogue
// better.
Repairs repairs_find(LoopBody *body, const Editor *editor);
