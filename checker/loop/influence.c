// Derivatives at the flow's random point: forwards from the arrays, and backwards from the results.
#include "checker/loop/influence.h"

enum { GROUP_DIRECTIONS = -5 };

// How the term changes with each of its inputs. A comparison changes somehow with their difference.
static void slopes_of(const Term *terms, const Term *term, Residue slopes[MOST_SOURCES]) {
    const Residue a = terms[term->inputs[0]].value;
    const Residue b = terms[term->inputs[1]].value;
    const Opcode opcode = term->opcode;
    slopes[0] = 1;
    slopes[1] = slopes[2] = 0;
    if (opcode == OP_ADD || opcode == OP_SUB || opcode == OP_OR || opcode_compares(opcode)) {
        slopes[1] = opcode == OP_ADD || opcode == OP_OR ? 1 : residue_sub(0, 1);
    } else if (opcode == OP_NEGATE || opcode == OP_NOT) {
        slopes[0] = residue_sub(0, 1);
    } else if (opcode == OP_MUL || opcode == OP_AND) {
        slopes[0] = b;
        slopes[1] = a;
    } else if (opcode == OP_DIV) {
        slopes[0] = residue_div(1, b);
        slopes[1] = residue_sub(0, residue_mul(term->value, slopes[0]));
    } else if (opcode == OP_SELECT) {
        slopes[0] = residue_sub(b, terms[term->inputs[2]].value);
        slopes[1] = a;
        slopes[2] = residue_sub(1, a);
    }
}

static Residue *seed_results(const Trial *trial) {
    const State *state = &trial->answer;
    const Kernel *kernel = state->problem->kernel;
    Residue *weights = NEW_ARRAY(trial->arena, Residue, state->flow->terms.count);
    for (int array = 0; array < kernel->arrays.count; array++)
        for (int element = 0; element < state->lengths[array]; element++)
            weights[state->memory[array][element]] =
                residue_random(0, GROUP_DIRECTIONS - 1 - array, element);
    for (int i = 0; i < kernel->scalars.count; i++)
        if (kernel->scalars.items[i].is_result)
            weights[state->registers[state->scalars[i]]] = residue_random(1, GROUP_DIRECTIONS, i);
    return weights;
}

const bool *influence_find(const Trial *trial) {
    const Term *terms = trial->answer.flow->terms.items;
    const int count = trial->first_kernel_term;
    Residue *changes = NEW_ARRAY(trial->arena, Residue, count);
    Residue slopes[MOST_SOURCES];
    for (int at = 0; at < count; at++) {
        if (terms[at].type == TERM_ELEMENT)
            changes[at] = residue_random(0, GROUP_DIRECTIONS, at);
        if (terms[at].type != TERM_OPERATION)
            continue;
        slopes_of(terms, &terms[at], slopes);
        for (int i = 0; i < MOST_SOURCES; i++)
            changes[at] =
                residue_add(changes[at], residue_mul(slopes[i], changes[terms[at].inputs[i]]));
    }
    Residue *weights = seed_results(trial);
    bool *is_real = NEW_ARRAY(trial->arena, bool, trial->run.steps.count);
    for (int at = count - 1; at > 0; at--) {
        if (terms[at].type != TERM_OPERATION || !weights[at])
            continue;
        is_real[terms[at].step] |= changes[at] || terms[at].opcode == OP_STORE;
        slopes_of(terms, &terms[at], slopes);
        for (int i = 0; i < MOST_SOURCES; i++)
            weights[terms[at].inputs[i]] =
                residue_add(weights[terms[at].inputs[i]], residue_mul(slopes[i], weights[at]));
    }
    return is_real;
}
