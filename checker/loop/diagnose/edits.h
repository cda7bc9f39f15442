// The small changes that a repair is made of.
#pragma once

#include "checker/loop/diagnose/sketch.h"

// The misconception that an edit mends. Where two repairs are equally small, the earlier one wins.
typedef enum {
    CAUSE_OFFSET,
    CAUSE_OPERATOR,
    CAUSE_RENAME,
    CAUSE_ORDER,
    CAUSE_BALANCE,
    CAUSE_OPERAND,
    CAUSE_DESTINATION,
    CAUSE_OMISSION,
    CAUSE_STRIDE,
    CAUSE_COUNT,
} Cause;

// A set of causes.
typedef unsigned Causes;
#define CAUSES_OF(cause) (1U << (cause))
#define ALL_CAUSES (CAUSES_OF(CAUSE_COUNT) - 1)

typedef enum { EDIT_REPLACE, EDIT_MOVE, EDIT_REVERSE, EDIT_INSERT, EDIT_STRIDE } EditType;

typedef struct {
    EditType type;
    Cause cause;
    int index;
    // Where it moves to, or the new stride.
    int target;
    // The source that changes, or -1.
    int source;
    // The operation as it was and as it becomes. For a move, `after` is the one that it passes
    // last.
    Operation before;
    Operation after;
} Edit;

typedef LIST(Edit) Edits;

// Strides are the caller's. The list must have room for an insertion.
void edit_apply(Operations *list, const Edit *edit);
void edit_undo(Operations *list, const Edit *edit);

// Where edits come from.
typedef struct {
    Arena *arena;
    const Sketch *sketch;
    // The registers that an operand could be changed to.
    IntList registers;
    // And the numbers: the kernel's, the answer's own, and those that folding two of the kernel's
    // gives.
    LIST(Fraction) numbers;
    // How far an index or a delay may change.
    int reach;
} Editor;

Editor editor_new(Arena *arena, const Sketch *sketch);
// Adds the edits of one operation that mend any of `causes`.
void editor_suggest(const Editor *editor, Operations list, int index, Causes causes, Edits *edits);
