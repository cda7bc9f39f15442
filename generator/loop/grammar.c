// expression = leaf | expression "**" "2" | expression ("+" | "-" | "*" | "/") expression
// leaf = element | scalar | constant
#include "generator/loop/grammar.h"

typedef enum { RANK_SUM, RANK_PRODUCT, RANK_POWER, RANK_LEAF } Rank;

typedef struct {
    const char *text;
    Rank rank;
    // A constant is one of its terms, or of its factors if it is a product.
    bool has_constant;
} Phrase;

const char *grammar_constant(Grammar *grammar) {
    return arena_printf(grammar->arena, "%d", random_in(grammar->random, (Range){2, 9}));
}

// `later` is how many more leaves will be drawn, at most.
static Phrase draw_leaf(Grammar *grammar, int later) {
    StringList *required = &grammar->required;
    if (random_below(grammar->random, later + 1) >= required->count)
        return (Phrase){
            grammar->available.items[random_below(grammar->random, grammar->available.count)],
            RANK_LEAF, false};
    const char **item = &required->items[random_below(grammar->random, required->count)];
    const Phrase leaf = {*item, RANK_LEAF, false};
    *item = required->items[--required->count];
    return leaf;
}

static const char *bracketed(Grammar *grammar, Phrase phrase, Rank least) {
    return phrase.rank >= least ? phrase.text : arena_printf(grammar->arena, "(%s)", phrase.text);
}

// `later` is how many operations are still to be drawn outside this phrase.
static Phrase draw_phrase(Grammar *grammar, int operations, int later) {
    Random *random = grammar->random;
    if (operations == 0)
        return draw_leaf(grammar, later);
    const bool divides = random_below(random, operations + later) < grammar->divisions;
    grammar->divisions -= divides;
    const char *symbol =
        divides ? "/" : NAMES("+", "+", "-", "*", "*", "*")[random_below(random, 6)];
    const Rank rank = *symbol == '+' || *symbol == '-' ? RANK_SUM : RANK_PRODUCT;
    const bool has_room = grammar->required.count <= operations + later;
    const int form = divides || !has_room ? 100 : random_below(random, 100);
    if (form < 40) {
        const Phrase inner = draw_phrase(grammar, operations - 1, later);
        // Two constants in one sum or product would fold into one.
        if (form < 8 || (inner.has_constant && inner.rank == rank))
            return (Phrase){
                arena_printf(grammar->arena, "%s ** 2", bracketed(grammar, inner, RANK_LEAF)),
                RANK_POWER, false};
        const char *constant = grammar_constant(grammar);
        const char *text =
            rank == RANK_PRODUCT
                ? arena_printf(grammar->arena, "%s * %s", constant,
                               bracketed(grammar, inner, RANK_POWER))
                : arena_printf(grammar->arena, "%s %s %s", inner.text, symbol, constant);
        return (Phrase){text, rank, true};
    }
    const int on_the_right = random_below(random, operations);
    const Phrase left =
        draw_phrase(grammar, operations - 1 - on_the_right, later + on_the_right + 1);
    const Phrase right = draw_phrase(grammar, on_the_right, later);
    const bool left_has = left.has_constant && left.rank == rank;
    const bool right_has = right.has_constant && right.rank == rank;
    grammar->can_fold |= left_has && right_has;
    return (Phrase){arena_printf(grammar->arena, "%s %s %s", bracketed(grammar, left, rank), symbol,
                                 bracketed(grammar, right, (Rank)(rank + 1))),
                    rank, left_has || right_has};
}

const char *grammar_expression(Grammar *grammar, int operations, bool as_operand) {
    return bracketed(grammar, draw_phrase(grammar, operations, 0),
                     as_operand ? RANK_PRODUCT : RANK_SUM);
}
