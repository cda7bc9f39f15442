// The syntax tree of Python, and of the C loops that a kernel may be written in. It covers more
// than the machine can run, since an answer may hold prints and checks that are only skipped.
#pragma once

#include "base/numbers/fraction.h"
#include "sim/parse/lexer.h"

typedef enum {
    EXPR_NUMBER,
    EXPR_NAME,
    // parts[0][parts[1]]
    EXPR_INDEX,
    // `text` is the operator, as Python spells it.
    EXPR_UNARY,
    EXPR_BINARY,
    // The condition, then the two values. `min`, `max` and `abs` become choices too.
    EXPR_CHOICE,
    // The function, then its arguments.
    EXPR_CALL,
    // parts[0].text
    EXPR_ATTRIBUTE,
    // Anything else. `text` names the construct, marked with TR_LATER.
    EXPR_OTHER,
} ExprType;

typedef struct Expr {
    ExprType type;
    const char *text;
    Fraction number;
    // It was written with a point or an exponent, so Python would not take it for an index.
    bool is_float;
    LIST(struct Expr *) parts;
    Place place;
    // Both are bounded, so that walking the tree is safe.
    int height;
    int size;
} Expr;

typedef enum {
    // `x += y` becomes `x = x + y`.
    STATEMENT_ASSIGN,
    STATEMENT_EXPRESSION,
    STATEMENT_FOR,
    STATEMENT_WHILE,
    STATEMENT_IF,
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    // `pass`, imports and assertions.
    STATEMENT_PASS,
    // `def`: the target is its name and `value` holds its parameters.
    STATEMENT_DEFINE,
    // `with`, `try`, `return`, `del` and the like, which `keyword` names.
    STATEMENT_OTHER,
} StatementType;

typedef struct Statement Statement;
typedef LIST(Statement *) Body;

struct Statement {
    StatementType type;
    const char *keyword;
    LIST(Expr *) targets;
    // What is assigned, tested or looped over. May be NULL.
    Expr *value;
    Body body;
    Body otherwise;
    // Its first line.
    Place place;
    // Set by sim/loop/relevance.h.
    bool is_needed;
    bool is_skipped;
};

// These report what is wrong and return false.
bool python_parse(Findings *findings, const Source *source, Body *body);
// A C `for` loop comes out as the Python loop that it means.
bool c_parse(Findings *findings, const Source *source, Body *body);

// For the two statement parsers.
typedef struct {
    Cursor cursor;
    Arena *arena;
    bool is_c;
    int depth;
} TreeParser;

// These return NULL or false after an error. A list is expressions with commas between them.
Expr *expression_parse(TreeParser *parser);
Expr *expression_list_parse(TreeParser *parser);
Expr *expression_new(TreeParser *parser, ExprType type, const char *text, Expr *first,
                     Expr *second);
Expr *expression_number(TreeParser *parser, int64_t number, Place place);
bool parser_descend(TreeParser *parser);

static inline Expr *expr_part(const Expr *expr, int index) {
    return expr->parts.items[index];
}

bool expr_is(const Expr *expr, ExprType type, const char *text);
bool expr_calls(const Expr *expr, const char *function);
bool expr_mentions(const Expr *expr, const char *name);
// The construct, for a message: "a list", "a call of `sum`".
const char *expr_describe(Arena *arena, const Expr *expr);
