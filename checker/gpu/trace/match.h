// Which of a student's rows stands for which of the instructions that the warps run.
#pragma once

#include "checker/gpu/trace/table.h"
#include "sim/gpu/machine/run.h"

typedef enum {
    NAMED_RIGHTLY,
    // The right operation on other operands: a slip of the pen, unless there are many.
    NAMED_LOOSELY,
    NAMED_OTHER_INSTRUCTION,
    NAMED_OTHER_WARP,
} Naming;

// One instruction of one warp.
typedef struct {
    const Issue *issue;
    // NULL if it has no row. A row with no cycles is given, for its place.
    const WarpRow *written;
    Naming naming;
} Slot;

typedef struct {
    // Warp by warp, each in program order: warp w has those from starts[w] to starts[w + 1] - 1.
    LIST(Slot) slots;
    int *starts;
    int warps;
    LIST(const WarpRow *) extra;
} Matching;

Matching warp_rows_match(Arena *arena, const GpuRun *run, const WarpTable *table);

static inline bool slot_is_missing(const Slot *slot) {
    return !slot->written || slot->written->row.is_blank;
}
