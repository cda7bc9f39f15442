// Clauses for CaDiCaL, with a counted limit on their number.
#pragma once

#include "base/memory/list.h"

#include <ccadical.h>

enum {
    // It keeps the solver within about 200 MiB.
    FORMULA_MOST_CLAUSES = 2 * 1000 * 1000,
    // Literals of the first variable, which is true. NEVER fills a shorter clause.
    ALWAYS = 1,
    NEVER = -1,
};

typedef struct {
    CCaDiCaL *solver;
    int variables;
    int clauses;
} Formula;

Formula formula_new(void);
void formula_free(Formula *formula);

// Once it is, nothing more is added, and it must not be solved.
static inline bool formula_is_too_large(const Formula *formula) {
    return formula->clauses > FORMULA_MOST_CLAUSES;
}

// Returns the first of them.
int formula_variables(Formula *formula, int count);
void formula_clause(Formula *formula, int a, int b, int c);
void formula_any(Formula *formula, IntList literals);
// Allows at most `most` of the literals. Returns the first of `most` variables, of which number k
// holds exactly if more than k literals do.
int formula_count(Formula *formula, IntList literals, int most);

static inline bool formula_holds(const Formula *formula, int literal) {
    return ccadical_val(formula->solver, literal) > 0;
}
