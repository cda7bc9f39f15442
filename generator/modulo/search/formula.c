#include "generator/modulo/search/formula.h"

Formula formula_new(void) {
    const Formula formula = {ccadical_init(), 1, 1};
    ccadical_set_option(formula.solver, "quiet", 1);
    ccadical_add(formula.solver, ALWAYS);
    ccadical_add(formula.solver, 0);
    return formula;
}

void formula_free(Formula *formula) {
    ccadical_release(formula->solver);
}

int formula_variables(Formula *formula, int count) {
    formula->variables += count;
    return formula->variables - count + 1;
}

void formula_any(Formula *formula, IntList literals) {
    formula->clauses += !formula_is_too_large(formula);
    if (formula_is_too_large(formula) || int_list_find(literals, ALWAYS) >= 0)
        return;
    EACH(literal, literals)
        if (*literal != NEVER)
            ccadical_add(formula->solver, *literal);
    ccadical_add(formula->solver, 0);
}

void formula_clause(Formula *formula, int a, int b, int c) {
    formula_any(formula, (IntList){(int[]){a, b, c}, 3, 3});
}

// Sinz's sequential counter, in both directions: each literal adds a row of running totals.
int formula_count(Formula *formula, IntList literals, int most) {
    int row = 0;
    for (int i = 0; i < int_max(1, literals.count) && !formula_is_too_large(formula); i++) {
        const int literal = i < literals.count ? literals.items[i] : NEVER;
        const int next = formula_variables(formula, most);
        for (int k = 0; k < most; k++) {
            const int had = row ? row + k : NEVER;
            const int had_one_less = k == 0 ? ALWAYS : row ? row + k - 1 : NEVER;
            formula_clause(formula, -had, next + k, NEVER);
            formula_clause(formula, -had_one_less, -literal, next + k);
            formula_clause(formula, -(next + k), had, literal);
            formula_clause(formula, -(next + k), had_one_less, NEVER);
        }
        formula_clause(formula, row ? -(row + most - 1) : ALWAYS, -literal, NEVER);
        row = next;
    }
    return row;
}
