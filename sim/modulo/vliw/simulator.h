// The VLIW. It issues a bundle in every cycle and never stalls. An operation reads registers and
// memory as it starts, and its result arrives after its latency; until then the old value stays.
#pragma once

#include "sim/modulo/vliw/bundles.h"
#include "sim/modulo/vliw/data.h"

// Where a value first departed from those that the kernel computes.
typedef struct {
    const BundleOp *op;
    // A register that it read while a write was on its way, or else before any write; or none.
    int reg;
    bool was_early;
} Stray;

// The contents of a register or an element.
typedef struct {
    Datum datum;
    bool is_set;
    int writes_in_flight;
    const BundleOp *writer;
    Stray stray;
} Held;

typedef enum { VLIW_FINISHED, VLIW_OUT_OF_BOUNDS, VLIW_BAD_INDEX, VLIW_OUT_OF_STEPS } VliwEnd;

typedef struct {
    VliwEnd end;
    // Where it stopped, and the index that it tried.
    Place place;
    int array;
    int64_t element;
    bool divided_by_zero;
    // The first operation that found its resource taken; NULL if none did.
    const BundleOp *overbooker;
    int resource;
    // The passes of each section.
    int *passes;
    int64_t cycles;
    Held **arrays;
    // As the kernel numbers them.
    Held *scalars;
} VliwRun;

// `computed` holds the kernel's values. Each cycle, operation and index costs
// some of `steps`.
VliwRun vliw_run(Arena *arena, const ModuloProblem *problem, const VliwCode *code,
                 const LoopData *data, const Map *computed, int *steps);
