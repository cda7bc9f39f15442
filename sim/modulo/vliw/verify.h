// Running VLIW code against its kernel, and timing it. A verdict of "wrong" always rests on data
// for which the two differ.
#pragma once

#include "sim/modulo/vliw/simulator.h"

typedef struct {
    bool is_equivalent;
    // If it is not, the run that shows it. A run that finished left the wrong value `found` in
    // `run.element` of `run.array`, or with an array of -1 in that scalar.
    int n;
    VliwRun run;
    Held found;

    // From any run.
    const BundleOp *overbooker;
    int resource;
    // If it is equivalent: the cycles that one more iteration costs, and the loop that takes most
    // of them, with the iterations that it does in a pass.
    Fraction cycles_per_iteration;
    const Section *steady;
    int unroll;
} VliwVerdict;

VliwVerdict vliw_verify(Arena *arena, const ModuloProblem *problem, const VliwCode *code);
