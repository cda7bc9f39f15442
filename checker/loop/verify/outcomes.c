#include "checker/loop/verify/outcomes.h"

enum { MOST_QUESTIONS = 12 };

// The comparisons met so far, in order, each with the outcome that is being tried.
typedef struct {
    Residue keys[MOST_QUESTIONS];
    Outcome outcomes[MOST_QUESTIONS];
    int count;
} Choices;

static bool answer(Choices *choices, Opcode opcode, Residue a, Residue b, Residue *predicate) {
    const Comparison comparison = comparison_of(a, b);
    int index = 0;
    while (index < choices->count && choices->keys[index] != comparison.key)
        index++;
    if (index == MOST_QUESTIONS)
        return false;
    if (index == choices->count) {
        choices->keys[index] = comparison.key;
        choices->outcomes[choices->count++] = OUTCOME_LESS;
    }
    *predicate = comparison_answer(comparison, opcode, choices->outcomes[index]);
    return true;
}

static bool evaluate(const Flow *flow, IntList slice, Choices *choices, Residue *values) {
    EACH(index, slice) {
        const Term *term = &flow->terms.items[*index];
        const int *inputs = term->inputs;
        if (term->type != TERM_OPERATION)
            values[*index] = term->value;
        else if (!opcode_compares(term->opcode))
            values[*index] = residue_apply(term->opcode, values[inputs[0]], values[inputs[1]],
                                           values[inputs[2]]);
        else if (!answer(choices, term->opcode, values[inputs[0]], values[inputs[1]],
                         &values[*index]))
            return false;
    }
    return true;
}

// Counts on like an odometer. The questions after the one that changes may change with it.
static bool next_choices(Choices *choices) {
    while (choices->count && choices->outcomes[choices->count - 1] == OUTCOME_GREATER)
        choices->count--;
    if (choices->count)
        choices->outcomes[choices->count - 1]++;
    return choices->count > 0;
}

static bool always_agrees(Arena *arena, const Flow *flow, const Difference *difference,
                          Residue *values, int64_t *work) {
    const IntList slice = flow_slice(arena, flow, difference->got, difference->wanted);
    Choices choices = {0};
    do {
        *work -= slice.count;
        if (*work < 0 || !evaluate(flow, slice, &choices, values) ||
            values[difference->got] != values[difference->wanted])
            return false;
    } while (next_choices(&choices));
    return true;
}

bool outcomes_all_agree(const Flow *flow, Differences differences, int64_t *work) {
    if (!differences.count)
        return true;
    Arena *scratch = arena_new();
    Residue *values = NEW_ARRAY(scratch, Residue, flow->terms.count);
    bool agree = true;
    EACH(difference, differences)
        agree = agree && always_agrees(scratch, flow, difference, values, work);
    arena_free(scratch);
    return agree;
}
