// VLIW code: Python as assembly, where each line is one cycle's bundle and `;` parts its
// operations.
#pragma once

#include "sim/modulo/problems.h"
#include "sim/parse/tree.h"

enum { ROTATING_REGISTERS = 4096, VLIW_MOST_INDEXES = 16, NO_STAGE = -1 };

typedef struct {
    // Its address holds only the array.
    Instruction instruction;
    const Expr *index;
    // The stage predicate that guards it, or NO_STAGE.
    int stage;
} BundleOp;

typedef struct {
    LIST(BundleOp) ops;
    // More than 1 for `nop K`.
    int cycles;
    Place place;
} Bundle;

typedef enum { SECTION_STRAIGHT, SECTION_LOOP, SECTION_LET } SectionType;

typedef struct {
    SectionType type;
    LIST(Bundle) bundles;
    // The index that a loop or a `let` sets, and its first value; a NULL `first` is 0.
    int index;
    const Expr *first;
    const Expr *end;
    int step;
    // With `drain K` a loop runs K more passes, and the registers rotate after each pass.
    bool rotates;
    int drain;
    Place place;
} Section;

typedef struct {
    // Only its registers are used.
    Program *program;
    // For each register, its number among the rotating ones, or -1.
    const int *rotating;
    // `N` comes first.
    StringList indexes;
    LIST(Section) sections;
} VliwCode;

// Reports every line that is wrong, and then returns NULL.
const VliwCode *vliw_parse(Findings *findings, const ModuloProblem *problem, const Source *source);

// The 7 of `r7` if `letter` is r; otherwise -1.
int vliw_numbered(const char *name, char letter);
