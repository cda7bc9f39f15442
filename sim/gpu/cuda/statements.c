#include "base/text/strings.h"
#include "sim/gpu/cuda/tree.h"

static const CudaNode *parse_statement(CudaParser *parser);

static CudaNode *leaf(CudaParser *parser, CudaType type) {
    return cuda_node(parser, type, parser->cursor.at[-1].place, 0, NULL);
}

static CudaNode *parse_name(CudaParser *parser, CudaType type, bool is_float) {
    if (parser->cursor.at->type != TOKEN_NAME && !cursor_fail(&parser->cursor, tr("a name")))
        return NULL;
    const char *name = cursor_take(&parser->cursor)->text;
    CudaNode *node = leaf(parser, type);
    node->text = name;
    node->is_float = is_float;
    return node;
}

// declarator = name ["=" expression], or for shared memory name "[" expression "]"
static const CudaNode *parse_declarator(CudaParser *parser, CudaType type, bool is_float) {
    Cursor *cursor = &parser->cursor;
    CudaNode *node = parse_name(parser, type, is_float);
    if (!node || (type == CUDA_SHARED && !cursor_expect(cursor, "[")))
        return NULL;
    if (type == CUDA_VARIABLE && !cursor_accept(cursor, "="))
        return node;
    node->parts[0] = cuda_parse_expression(parser);
    return node->parts[0] && (type == CUDA_VARIABLE || cursor_expect(cursor, "]")) ? node : NULL;
}

// declaration = type declarator {"," declarator}
static const CudaNode *parse_declaration(CudaParser *parser, CudaType type, bool is_float) {
    CudaNode *sequence = leaf(parser, CUDA_SEQUENCE);
    do {
        const CudaNode *declarator = parse_declarator(parser, type, is_float);
        if (!declarator)
            return NULL;
        PUSH(parser->arena, sequence->statements, declarator);
    } while (cursor_accept(&parser->cursor, ","));
    return sequence;
}

// The operator of `+=`, `++` and their like, "" for `=`, or NULL.
static const char *take_assignment(CudaParser *parser) {
    Cursor *cursor = &parser->cursor;
    const char *text = cursor->at->text;
    if (cursor->at->type != TOKEN_SYMBOL || !text_is_one_of(text, "= += -= *= /= %= <<= >>= ++ --"))
        return NULL;
    cursor_take(cursor);
    return arena_text(parser->arena, text, strlen(text) - 1);
}

static bool is_step(const Token *token) {
    return text_equals(token->text, "++") || text_equals(token->text, "--");
}

// simple = declaration | atomic | target ("=" | "+=" ...) expression | target "++" | "++" target
static const CudaNode *parse_simple(CudaParser *parser) {
    Cursor *cursor = &parser->cursor;
    bool is_float = false;
    if (cuda_accept_type(parser, &is_float))
        return parse_declaration(parser, CUDA_VARIABLE, is_float);
    const Token *sign = cursor->at;
    const char *symbol = is_step(sign) ? take_assignment(parser) : NULL;
    const CudaNode *target = cuda_parse_expression(parser);
    if (!target || (!symbol && target->type == CUDA_ATOMIC))
        return target;
    if (!symbol) {
        sign = cursor->at;
        symbol = take_assignment(parser);
    }
    if (!symbol && !cursor_fail(cursor, "`=`"))
        return NULL;
    if (target->type != CUDA_NAME && target->type != CUDA_ELEMENT) {
        findings_error(cursor->findings, &CODE_SYNTAX, target->place, "%s",
                       tr("only a variable or an element can be assigned to"));
        return NULL;
    }
    const CudaNode *value = is_step(sign) ? cuda_number(parser, 1) : cuda_parse_expression(parser);
    if (*symbol)
        value = cuda_binary(parser, symbol, target, value);
    return cuda_node(parser, CUDA_ASSIGN, target->place, 2, CUDA_PARTS(target, value));
}

static const CudaNode *parse_condition(CudaParser *parser) {
    const CudaNode *node =
        cursor_expect(&parser->cursor, "(") ? cuda_parse_expression(parser) : NULL;
    return node && cursor_expect(&parser->cursor, ")") ? node : NULL;
}

// if = "if" "(" expression ")" statement ["else" statement]
static const CudaNode *parse_if(CudaParser *parser) {
    CudaNode *node = leaf(parser, CUDA_IF);
    node->parts[0] = parse_condition(parser);
    node->parts[1] = node->parts[0] ? parse_statement(parser) : NULL;
    if (!node->parts[1] || !cursor_accept(&parser->cursor, "else"))
        return node->parts[1] ? node : NULL;
    node->parts[2] = parse_statement(parser);
    return node->parts[2] ? node : NULL;
}

// while = "while" "(" expression ")" statement
static const CudaNode *parse_while(CudaParser *parser) {
    CudaNode *node = leaf(parser, CUDA_LOOP);
    node->parts[1] = parse_condition(parser);
    node->parts[3] = node->parts[1] ? parse_statement(parser) : NULL;
    return node->parts[3] ? node : NULL;
}

// for = "for" "(" [simple] ";" [expression] ";" [simple] ")" statement
static const CudaNode *parse_for(CudaParser *parser) {
    Cursor *cursor = &parser->cursor;
    CudaNode *node = leaf(parser, CUDA_LOOP);
    if (!cursor_expect(cursor, "("))
        return NULL;
    for (int i = 0; i < 3; i++) {
        const char *closing = i < 2 ? ";" : ")";
        if (cursor_accept(cursor, closing))
            continue;
        node->parts[i] = i == 1 ? cuda_parse_expression(parser) : parse_simple(parser);
        if (!node->parts[i] || !cursor_expect(cursor, closing))
            return NULL;
    }
    node->parts[3] = parse_statement(parser);
    return node->parts[3] ? node : NULL;
}

// Statements up to a closing brace or the end of the text.
static const CudaNode *parse_statements(CudaParser *parser) {
    CudaNode *block = NEW(parser->arena, CudaNode);
    *block = (CudaNode){.type = CUDA_BLOCK, .place = parser->cursor.at->place};
    while (!cursor_is(&parser->cursor, "}") && parser->cursor.at->type != TOKEN_END) {
        const CudaNode *statement = parse_statement(parser);
        if (!statement)
            return NULL;
        PUSH(parser->arena, block->statements, statement);
    }
    return block;
}

// Qualifiers may come first, and change nothing here.
static bool accept_shared(Cursor *cursor) {
    Cursor ahead = *cursor;
    while (cursor_accept(&ahead, "volatile") || cursor_accept(&ahead, "static"))
        continue;
    if (!cursor_accept(&ahead, "__shared__"))
        return false;
    *cursor = ahead;
    return true;
}

// The statements that end with a semicolon, without it.
static const CudaNode *parse_plain(CudaParser *parser) {
    Cursor *cursor = &parser->cursor;
    if (cursor_accept(cursor, "return"))
        return leaf(parser, CUDA_RETURN);
    if (cursor_accept(cursor, "break"))
        return leaf(parser, CUDA_BREAK);
    if (cursor_accept(cursor, "continue"))
        return leaf(parser, CUDA_CONTINUE);
    if (cursor_accept(cursor, "__syncthreads")) {
        const CudaNode *barrier = leaf(parser, CUDA_BARRIER);
        return cursor_expect(cursor, "(") && cursor_expect(cursor, ")") ? barrier : NULL;
    }
    if (!accept_shared(cursor))
        return parse_simple(parser);
    bool is_float = false;
    if (!cuda_accept_type(parser, &is_float) && !cursor_fail(cursor, tr("a type")))
        return NULL;
    return parse_declaration(parser, CUDA_SHARED, is_float);
}

// statement = if | while | for | "{" {statement} "}" | [plain] ";"
static const CudaNode *parse_nested(CudaParser *parser) {
    Cursor *cursor = &parser->cursor;
    if (cursor_accept(cursor, "if"))
        return parse_if(parser);
    if (cursor_accept(cursor, "while"))
        return parse_while(parser);
    if (cursor_accept(cursor, "for"))
        return parse_for(parser);
    if (cursor_accept(cursor, ";"))
        return leaf(parser, CUDA_SEQUENCE);
    const bool is_block = cursor_accept(cursor, "{");
    const CudaNode *node = is_block ? parse_statements(parser) : parse_plain(parser);
    return node && cursor_expect(cursor, is_block ? "}" : ";") ? node : NULL;
}

static const CudaNode *parse_statement(CudaParser *parser) {
    const CudaNode *node = cuda_descend(parser) ? parse_nested(parser) : NULL;
    parser->depth--;
    return node;
}

// parameter = type ["*" ["__restrict__"]] name ["[" "]"]
static const CudaNode *parse_parameter(CudaParser *parser) {
    Cursor *cursor = &parser->cursor;
    bool is_float = false;
    if (!cuda_accept_type(parser, &is_float) && !cursor_fail(cursor, tr("a type")))
        return NULL;
    const bool is_pointer = cursor_accept(cursor, "*");
    cursor_accept(cursor, "__restrict__");
    CudaNode *node = parse_name(parser, is_pointer ? CUDA_POINTER : CUDA_SCALAR, is_float);
    if (!node || !cursor_accept(cursor, "["))
        return node;
    node->type = CUDA_POINTER;
    return cursor_expect(cursor, "]") ? node : NULL;
}

// function = "__global__" "void" name "(" [parameter {"," parameter}] ")" "{" {statement} "}"
static const CudaNode *parse_function(CudaParser *parser) {
    Cursor *cursor = &parser->cursor;
    CudaNode *kernel = leaf(parser, CUDA_SEQUENCE);
    if (!cursor_expect(cursor, "void") || !parse_name(parser, CUDA_NAME, false) ||
        !cursor_expect(cursor, "("))
        return NULL;
    while (!cursor_accept(cursor, ")")) {
        const bool is_parted = !kernel->statements.count || cursor_expect(cursor, ",");
        const CudaNode *parameter = is_parted ? parse_parameter(parser) : NULL;
        if (!parameter)
            return NULL;
        PUSH(parser->arena, kernel->statements, parameter);
    }
    const CudaNode *body = cursor_expect(cursor, "{") ? parse_statements(parser) : NULL;
    PUSH(parser->arena, kernel->statements, body);
    return body && cursor_expect(cursor, "}") ? kernel : NULL;
}

// kernel = function | {statement}
const CudaNode *cuda_parse_kernel(Findings *findings, const Source *source) {
    CudaParser parser = {findings->arena, lex(findings, source, SYNTAX_C), 0};
    const CudaNode *kernel = cursor_accept(&parser.cursor, "__global__")
                                 ? parse_function(&parser)
                                 : parse_statements(&parser);
    if (!kernel)
        return NULL;
    while (cursor_accept(&parser.cursor, ";"))
        continue;
    const bool has_ended =
        parser.cursor.at->type == TOKEN_END || cursor_fail(&parser.cursor, tr("the kernel's end"));
    return has_ended ? kernel : NULL;
}
