// A kernel written as a C `for` loop.
#include "base/text/strings.h"
#include "sim/parse/tree.h"

static bool parse_statement(TreeParser *parser, Body *body);

static void skip_type(Cursor *cursor) {
    while (text_is_one_of(cursor->at->text, "const unsigned int long size_t float double"))
        cursor_take(cursor);
}

// assignment = [TYPE] expression ("=" | OPERATOR "=") expression | NAME "++" | "++" NAME
static bool parse_assignment(TreeParser *parser, Statement *statement) {
    Cursor *cursor = &parser->cursor;
    skip_type(cursor);
    const bool steps_first = cursor_accept(cursor, "++");
    Expr *target = expression_parse(parser);
    if (!target)
        return false;
    PUSH(parser->arena, statement->targets, target);
    if (steps_first || cursor_accept(cursor, "++")) {
        statement->value = expression_new(parser, EXPR_BINARY, "+", target,
                                          expression_number(parser, 1, target->place));
    } else if (text_is_one_of(cursor->at->text, "= += -= *= /=")) {
        const char *symbol = cursor_take(cursor)->text;
        statement->value = expression_parse(parser);
        if (symbol[1])
            statement->value =
                expression_new(parser, EXPR_BINARY, arena_text(parser->arena, symbol, 1), target,
                               statement->value);
    } else {
        return cursor_fail(cursor, "`=`");
    }
    statement->place = place_through(statement->place, cursor->at[-1].place);
    return statement->value != NULL;
}

static Expr *as_range(TreeParser *parser, const Statement *start, const Expr *test,
                      const Statement *step) {
    const char *index = start->targets.items[0]->text;
    const bool includes_stop = expr_is(test, EXPR_BINARY, "<=");
    if ((!includes_stop && !expr_is(test, EXPR_BINARY, "<")) ||
        !expr_is(expr_part(test, 0), EXPR_NAME, index) ||
        !expr_is(step->targets.items[0], EXPR_NAME, index) ||
        !expr_is(step->value, EXPR_BINARY, "+") ||
        !expr_is(expr_part(step->value, 0), EXPR_NAME, index)) {
        findings_error(
            parser->cursor.findings, &CODE_SYNTAX, test->place, "%s",
            tr("write the loop as `for (i = 0; i < N; i += 1)`, with any start, end and step"));
        return NULL;
    }
    Expr *stop = expr_part(test, 1);
    if (includes_stop)
        stop = expression_new(parser, EXPR_BINARY, "+", stop,
                              expression_number(parser, 1, stop->place));
    Expr *name = expression_number(parser, 0, start->place);
    name->type = EXPR_NAME;
    name->text = "range";
    Expr *call = stop ? expression_new(parser, EXPR_CALL, "", name, start->value) : NULL;
    if (call) {
        PUSH(parser->arena, call->parts, stop);
        PUSH(parser->arena, call->parts, expr_part(step->value, 1));
    }
    return call;
}

// for = "for" "(" assignment ";" expression ";" assignment ")" statement
static bool parse_for(TreeParser *parser, Statement *loop) {
    Cursor *cursor = &parser->cursor;
    Statement start = {.place = cursor->at->place};
    Statement step = start;
    if (!cursor_expect(cursor, "(") || !parse_assignment(parser, &start) ||
        !cursor_expect(cursor, ";"))
        return false;
    const Expr *test = expression_parse(parser);
    if (!test || !cursor_expect(cursor, ";") || !parse_assignment(parser, &step) ||
        !cursor_expect(cursor, ")"))
        return false;
    loop->type = STATEMENT_FOR;
    PUSH(parser->arena, loop->targets, start.targets.items[0]);
    loop->value = as_range(parser, &start, test, &step);
    return loop->value && parse_statement(parser, &loop->body);
}

// if = "if" "(" expression ")" statement ["else" statement]
static bool parse_if(TreeParser *parser, Statement *statement) {
    Cursor *cursor = &parser->cursor;
    statement->type = STATEMENT_IF;
    statement->value = cursor_expect(cursor, "(") ? expression_parse(parser) : NULL;
    return statement->value && cursor_expect(cursor, ")") &&
           parse_statement(parser, &statement->body) &&
           (!cursor_accept(cursor, "else") || parse_statement(parser, &statement->otherwise));
}

// statement = "{" {statement} "}" | for | if | assignment ";"
static bool parse_statement(TreeParser *parser, Body *body) {
    Cursor *cursor = &parser->cursor;
    bool parsed = parser_descend(parser);
    if (parsed && cursor_accept(cursor, "{")) {
        while (parsed && !cursor_accept(cursor, "}"))
            parsed = parse_statement(parser, body);
    } else if (parsed) {
        Statement *statement = NEW(parser->arena, Statement);
        *statement = (Statement){.keyword = cursor->at->text, .place = cursor->at->place};
        PUSH(parser->arena, *body, statement);
        if (cursor_accept(cursor, "for"))
            parsed = parse_for(parser, statement);
        else if (cursor_accept(cursor, "if"))
            parsed = parse_if(parser, statement);
        else
            parsed = parse_assignment(parser, statement) && cursor_expect(cursor, ";");
    }
    parser->depth--;
    return parsed;
}

bool c_parse(Findings *findings, const Source *source, Body *body) {
    TreeParser parser = {
        .cursor = lex(findings, source, SYNTAX_C), .arena = findings->arena, .is_c = true};
    *body = (Body){0};
    while (parser.cursor.at->type != TOKEN_END)
        if (!parse_statement(&parser, body))
            return false;
    return true;
}
