// Any name may be a register, so its file follows from its use. A name is data if any of its values
// comes from an array or a scalar. Otherwise it is an integer if it comes from N or a loop's
// variable, or ends up in an index or a test; a plain constant such as `f9 = 2` is data.
#include "base/text/strings.h"
#include "sim/loop/python/lowering.h"

typedef enum { ROUND_DATA, ROUND_INTEGERS, ROUND_FLOATS } Round;

typedef struct {
    Python *python;
    Round round;
    bool has_changed;
} Inference;

static RegisterFile file_of_name(const Python *python, const char *name) {
    const int file = map_get(&python->files, python_name(python, name));
    return file == NOT_FOUND ? FILE_NONE : (RegisterFile)file;
}

static bool is_data(RegisterFile file) {
    return file == FILE_FLOAT || file == FILE_PREDICATE;
}

// FILE_NONE is a whole number, or a name that nothing has decided yet.
RegisterFile python_file_of(const Python *python, const Expr *expr) {
    if (expr->type == EXPR_NAME)
        return file_of_name(python, expr->text);
    if (expr->type == EXPR_INDEX || expr->is_float)
        return FILE_FLOAT;
    if (expr_calls(expr, "len"))
        return FILE_INT;
    // `int(N / 2)` is an index, though `N / 2` is not.
    const bool truncates = expr_calls(expr, "int") && expr->parts.count == 2 &&
                           expr_is(expr_part(expr, 1), EXPR_BINARY, "/");
    expr = truncates ? expr_part(expr, 1) : expr;
    bool has[FILE_COUNT] = {false};
    for (int i = expr->type == EXPR_CALL; i < expr->parts.count; i++)
        has[python_file_of(python, expr_part(expr, i))] = true;
    if (!has[FILE_FLOAT] && !has[FILE_PREDICATE] && (truncates || !expr_is(expr, EXPR_BINARY, "/")))
        return has[FILE_INT] ? FILE_INT : FILE_NONE;
    const bool is_logic = text_is_one_of(expr->text, "and or") && !has[FILE_FLOAT];
    return is_logic || text_is_one_of(expr->text, "not < <= > >= == !=") ? FILE_PREDICATE
                                                                         : FILE_FLOAT;
}

int python_register(Python *python, const char *name) {
    const RegisterFile file = file_of_name(python, name);
    return program_register(python->routine->program, python_name(python, name), name,
                            file ? file : FILE_FLOAT);
}

// A name only ever moves on: from undecided, to a predicate, to a float.
static void decide(Inference *inference, const char *name, RegisterFile file) {
    Python *python = inference->python;
    const RegisterFile old = file_of_name(python, name);
    if (old == FILE_NONE || (old == FILE_PREDICATE && file == FILE_FLOAT)) {
        map_put(python->arena, &python->files, python_name(python, name), (int)file);
        inference->has_changed = true;
    }
}

// Within an index, and in every index inside `expr`, undecided names are integers.
static void decide_integers(Inference *inference, const Expr *expr, bool is_index) {
    if (is_index && expr->type == EXPR_NAME)
        decide(inference, expr->text, FILE_INT);
    for (int i = expr->type == EXPR_CALL || expr->type == EXPR_INDEX; i < expr->parts.count; i++)
        decide_integers(inference, expr_part(expr, i), is_index || expr->type == EXPR_INDEX);
}

static void infer_statement(Inference *inference, const Statement *statement, bool is_guarded) {
    const Expr *value = statement->value;
    const RegisterFile file = python_file_of(inference->python, value);
    bool is_index = statement->type != STATEMENT_ASSIGN && !is_data(file);
    EACH(item, statement->targets) {
        const Expr *target = *item;
        if (target->type != EXPR_NAME) {
            if (inference->round == ROUND_INTEGERS)
                decide_integers(inference, target, false);
        } else if (statement->type == STATEMENT_FOR ||
                   (inference->round == ROUND_INTEGERS && file == FILE_INT)) {
            decide(inference, target->text, FILE_INT);
        } else if (is_data(file) || is_guarded) {
            decide(inference, target->text, is_data(file) ? file : FILE_PREDICATE);
        }
        const bool is_truth = value->type == EXPR_NUMBER && (value->number.numerator | 1) == 1;
        if (inference->round == ROUND_FLOATS && target->type == EXPR_NAME &&
            file != FILE_PREDICATE && !is_truth)
            decide(inference, target->text, FILE_FLOAT);
        is_index |= python_file_of(inference->python, target) == FILE_INT;
    }
    if (inference->round == ROUND_INTEGERS)
        decide_integers(inference, value, is_index);
}

static void infer(Inference *inference, Body body, bool is_guarded, bool backwards) {
    for (int i = 0; i < body.count; i++) {
        const Statement *statement = body.items[backwards ? body.count - 1 - i : i];
        if (statement->is_skipped || !statement->value)
            continue;
        infer_statement(inference, statement, is_guarded);
        const bool guards =
            is_guarded || (statement->type == STATEMENT_IF &&
                           is_data(python_file_of(inference->python, statement->value)));
        infer(inference, statement->body, guards, backwards);
        infer(inference, statement->otherwise, guards, backwards);
    }
}

void python_infer_files(Python *python, Body body) {
    // Sweeps alternate in direction, so real code settles in a few. What is left undecided is data.
    enum { MOST_SWEEPS = 16 };
    Inference inference = {.python = python};
    decide(&inference, "N", FILE_INT);
    EACH(scalar, python->kernel->scalars)
        decide(&inference, scalar->name, FILE_FLOAT);
    for (int round = ROUND_DATA; round <= ROUND_FLOATS; round++) {
        inference.round = (Round)round;
        inference.has_changed = true;
        for (int sweep = 0; inference.has_changed && sweep < MOST_SWEEPS; sweep++) {
            inference.has_changed = false;
            infer(&inference, body, false, sweep % 2);
        }
    }
}
