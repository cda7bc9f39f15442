#include "sim/parse/tree.h"

#include "base/text/strings.h"

bool expr_is(const Expr *expr, ExprType type, const char *text) {
    return expr->type == type && text_equals(expr->text, text);
}

bool expr_calls(const Expr *expr, const char *function) {
    return expr->type == EXPR_CALL && expr_is(expr_part(expr, 0), EXPR_NAME, function);
}

bool expr_mentions(const Expr *expr, const char *name) {
    EACH(part, expr->parts)
        if (expr_mentions(*part, name))
            return true;
    return expr_is(expr, EXPR_NAME, name);
}

const char *expr_describe(Arena *arena, const Expr *expr) {
    if (expr->type == EXPR_OTHER)
        return tr(expr->text);
    if (expr->type == EXPR_CALL)
        return arena_printf(arena, tr("a call of `%s`"),
                            text_excerpt(arena, place_text(arena, expr_part(expr, 0)->place)));
    if (expr->type == EXPR_UNARY || expr->type == EXPR_BINARY)
        return arena_printf(arena, tr("the operator `%s`"), expr->text);
    return arena_printf(arena, "`%s`", text_excerpt(arena, place_text(arena, expr->place)));
}
