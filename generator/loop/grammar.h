// Random expressions, as text.
#pragma once

#include "base/memory/list.h"
#include "base/numbers/random.h"

typedef struct {
    Arena *arena;
    Random *random;
    // Leaves that must appear; each is taken off the list when it does.
    StringList required;
    // Leaves that may appear, beside small constants.
    StringList available;
    // How many divisions must still appear.
    int divisions;
    // Some expression has two constants that could be folded into one.
    bool can_fold;
} Grammar;

// An expression of exactly this many operations. With `as_operand`, it is in brackets if need be.
const char *grammar_expression(Grammar *grammar, int operations, bool as_operand);
const char *grammar_constant(Grammar *grammar);
