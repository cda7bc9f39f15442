#include "base/limits.h"
#include "base/numbers/fraction.h"
#include "base/text/strings.h"
#include "sim/gpu/cuda/tree.h"

static bool fail_too_deep(const CudaParser *parser) {
    findings_error(parser->cursor.findings, &CODE_TOO_LARGE, parser->cursor.at->place,
                   tr("the code is nested more than %d deep here"), LIMIT_NESTING);
    return false;
}

bool cuda_descend(CudaParser *parser) {
    return ++parser->depth <= LIMIT_NESTING || fail_too_deep(parser);
}

CudaNode *cuda_node(CudaParser *parser, CudaType type, Place start, int count,
                    const CudaNode *const *parts) {
    CudaNode node = {.type = type, .text = ""};
    for (int i = 0; i < count; i++) {
        if (!parts[i])
            return NULL;
        node.parts[i] = parts[i];
        node.height = int_max(node.height, parts[i]->height + 1);
    }
    if (node.height > LIMIT_NESTING && !fail_too_deep(parser))
        return NULL;
    node.place = place_through(start, parser->cursor.at[-1].place);
    return COPY_ARRAY(parser->arena, &node, 1);
}

static const CudaNode *named(CudaNode *node, const char *text) {
    if (node)
        node->text = text;
    return node;
}

const CudaNode *cuda_binary(CudaParser *parser, const char *symbol, const CudaNode *left,
                            const CudaNode *right) {
    if (!left || !right)
        return NULL;
    const Place start = left->place.offset < right->place.offset ? left->place : right->place;
    return named(cuda_node(parser, CUDA_BINARY, start, 2, CUDA_PARTS(left, right)), symbol);
}

const CudaNode *cuda_number(CudaParser *parser, int64_t number) {
    CudaNode *node = cuda_node(parser, CUDA_NUMBER, parser->cursor.at[-1].place, 0, NULL);
    node->number = number;
    return node;
}

bool cuda_accept_type(CudaParser *parser, bool *is_float) {
    static const char words[] = "const volatile unsigned int long bool size_t float double";
    const Token *start = parser->cursor.at;
    *is_float = false;
    while (parser->cursor.at->type == TOKEN_NAME && text_is_one_of(parser->cursor.at->text, words))
        *is_float |= text_is_one_of(cursor_take(&parser->cursor)->text, "float double");
    return parser->cursor.at != start;
}

static const CudaNode *parse_number(CudaParser *parser) {
    const Token *token = cursor_take(&parser->cursor);
    char *digits = text_lower(parser->arena, token->text);
    const bool is_hexadecimal = text_starts_with(digits, "0x");
    const bool is_float = !is_hexadecimal && strpbrk(digits, ".ef");
    size_t length = strlen(digits);
    while (length > 1 && strchr(is_float ? "f." : "ul", digits[length - 1]))
        digits[--length] = '\0';
    const Fraction number = fraction_parse(digits);
    if (number.denominator != 1) {
        findings_error(parser->cursor.findings, &CODE_SYNTAX, token->place, "%s",
                       tr("the GPU computes with whole numbers"));
        return NULL;
    }
    CudaNode *node = cuda_node(parser, CUDA_NUMBER, token->place, 0, NULL);
    node->number = number.numerator;
    node->is_float = is_float;
    return node;
}

static const CudaNode *parse_until(CudaParser *parser, const char *closing) {
    const CudaNode *node = cuda_parse_expression(parser);
    return node && cursor_expect(&parser->cursor, closing) ? node : NULL;
}

// address = "&" element | array
static const CudaNode *parse_address(CudaParser *parser) {
    const bool has_sign = cursor_accept(&parser->cursor, "&");
    const CudaNode *node = parse_until(parser, ",");
    if (!node || (has_sign && node->type == CUDA_ELEMENT))
        return node;
    if (!has_sign && node->type == CUDA_NAME)
        return named(
            cuda_node(parser, CUDA_ELEMENT, node->place, 1, CUDA_PARTS(cuda_number(parser, 0))),
            node->text);
    findings_error(parser->cursor.findings, &CODE_SYNTAX, node->place, "%s",
                   tr("an atomic takes the address of an element, such as `&sum[0]`"));
    return NULL;
}

// call = ("min" | "max") "(" expression "," expression ")" | atomic "(" address "," expression ")"
static const CudaNode *parse_call(CudaParser *parser, const Token *name) {
    const GpuOpcode opcode = gpu_opcode_for_symbol(name->text);
    if (opcode == GPU_OPCODE_COUNT) {
        findings_error(parser->cursor.findings, &CODE_SYNTAX, name->place,
                       tr("the function `%s` is not in this subset of CUDA C"),
                       text_excerpt(parser->arena, name->text));
        return NULL;
    }
    const bool is_atomic = GPU_OPCODES[opcode].work == WORK_LOAD;
    const CudaNode *first = is_atomic ? parse_address(parser) : parse_until(parser, ",");
    const CudaNode *second = first ? parse_until(parser, ")") : NULL;
    return named(cuda_node(parser, is_atomic ? CUDA_ATOMIC : CUDA_BINARY, name->place, 2,
                           CUDA_PARTS(first, second)),
                 name->text);
}

// primary = number | "(" expression ")" | call | name "[" expression "]" | name ["." name]
static const CudaNode *parse_primary(CudaParser *parser) {
    Cursor *cursor = &parser->cursor;
    if (cursor->at->type == TOKEN_NUMBER)
        return parse_number(parser);
    if (cursor_accept(cursor, "("))
        return parse_until(parser, ")");
    if (cursor->at->type != TOKEN_NAME && !cursor_fail(cursor, tr("a value")))
        return NULL;
    const Token *name = cursor_take(cursor);
    if (text_is_one_of(name->text, "true false"))
        return cuda_number(parser, name->text[0] == 't');
    if (cursor_accept(cursor, "("))
        return parse_call(parser, name);
    if (cursor_accept(cursor, "[")) {
        const CudaNode *index = parse_until(parser, "]");
        return named(cuda_node(parser, CUDA_ELEMENT, name->place, 1, &index), name->text);
    }
    const char *text = name->text;
    if (cursor_accept(cursor, "."))
        text = arena_printf(parser->arena, "%s.%s", text, cursor_take(cursor)->text);
    return named(cuda_node(parser, CUDA_NAME, name->place, 0, NULL), text);
}

// unary = ("-" | "!" | "~") unary | primary
static const CudaNode *parse_unary(CudaParser *parser) {
    if (parser->cursor.at->type != TOKEN_SYMBOL ||
        !text_is_one_of(parser->cursor.at->text, "- ! ~"))
        return parse_primary(parser);
    const char sign = cursor_take(&parser->cursor)->text[0];
    const CudaNode *constant = cuda_number(parser, sign == '~' ? -1 : 0);
    const CudaNode *operand = cuda_descend(parser) ? parse_unary(parser) : NULL;
    parser->depth--;
    if (sign == '-')
        return cuda_binary(parser, "-", constant, operand);
    return cuda_binary(parser, sign == '!' ? "==" : "^", operand, constant);
}

// binary = unary {operator unary}, with C's precedence
static const CudaNode *parse_binary(CudaParser *parser, int level) {
    static const char *const levels[] = {"||",    "&&",        "|",     "^",   "&",
                                         "== !=", "< <= > >=", "<< >>", "+ -", "* / %"};
    if (level == COUNT_OF(levels))
        return parse_unary(parser);
    const CudaNode *left = parse_binary(parser, level + 1);
    while (left && parser->cursor.at->type == TOKEN_SYMBOL &&
           text_is_one_of(parser->cursor.at->text, levels[level])) {
        const char *symbol = cursor_take(&parser->cursor)->text;
        const CudaNode *right = parse_binary(parser, level + 1);
        left = cuda_binary(parser, symbol, left, right);
    }
    return left;
}

// expression = binary ["?" expression ":" expression]
const CudaNode *cuda_parse_expression(CudaParser *parser) {
    const CudaNode *node = cuda_descend(parser) ? parse_binary(parser, 0) : NULL;
    if (node && cursor_accept(&parser->cursor, "?")) {
        const CudaNode *then = parse_until(parser, ":");
        const CudaNode *otherwise = then ? cuda_parse_expression(parser) : NULL;
        node = cuda_node(parser, CUDA_CHOICE, node->place, 3, CUDA_PARTS(node, then, otherwise));
    }
    parser->depth--;
    return node;
}
