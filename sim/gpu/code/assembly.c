#include "sim/gpu/code/assembly.h"

#include "base/memory/map.h"
#include "base/numbers/fraction.h"
#include "base/text/strings.h"
#include "sim/parse/lexer.h"

typedef struct {
    int instruction;
    const Token *label;
} Jump;

typedef struct {
    Arena *arena;
    Cursor cursor;
    GpuProgram *program;
    Map labels;
    LIST(Jump) jumps;
} Parser;

static bool fail_at(const Parser *parser, const Token *token, const char *message) {
    findings_error(parser->cursor.findings, &CODE_SYNTAX, token->place, message,
                   text_excerpt(parser->arena, token->text));
    return false;
}

static bool is_register(const Token *token) {
    const char *text = token->text;
    return token->type == TOKEN_NAME && strchr("rfp", to_lower(*text)) && text[1] &&
           strspn(text + 1, "0123456789") == strlen(text + 1);
}

// Takes the name at the cursor, and gives its index among `names`.
static bool take_name(Parser *parser, GpuNames *names, int *index) {
    const Token *token = cursor_take(&parser->cursor);
    *index = gpu_name_find(*names, token->text);
    if (*index != GPU_NONE)
        return true;
    if (names->count == GPU_MOST_NAMES) {
        findings_error(parser->cursor.findings, &CODE_TOO_LARGE, token->place,
                       tr("a kernel may have %d registers, and as many arrays and parameters"),
                       GPU_MOST_NAMES);
        return false;
    }
    const char *name = is_register(token) ? text_lower(parser->arena, token->text) : token->text;
    *index = names->count;
    PUSH(parser->arena, *names, (GpuName){name, token->place, 0});
    return true;
}

static bool parse_register(Parser *parser, int *reg) {
    if (!is_register(parser->cursor.at))
        return cursor_fail(&parser->cursor, tr("a register such as `r1`"));
    return take_name(parser, &parser->program->registers, reg);
}

// number = ["+" | "-"] digits
static bool parse_number(Parser *parser, int64_t *value) {
    const bool is_negative = cursor_accept(&parser->cursor, "-");
    if (!is_negative)
        cursor_accept(&parser->cursor, "+");
    const Fraction number = fraction_parse(parser->cursor.at->text);
    if (number.denominator != 1)
        return cursor_fail(&parser->cursor, tr("a whole number"));
    cursor_take(&parser->cursor);
    *value = is_negative ? -number.numerator : number.numerator;
    return true;
}

// value = register | built-in | parameter | number
static bool parse_value(Parser *parser, GpuInstruction *instruction, GpuOperand *operand) {
    const Token *token = parser->cursor.at;
    if (cursor_at_line_end(&parser->cursor))
        return cursor_fail(&parser->cursor, tr("a register or a number"));
    if (token->type != TOKEN_NAME)
        return parse_number(parser, &operand->value);
    int index = gpu_builtin_named(token->text);
    if (index >= 0) {
        cursor_take(&parser->cursor);
        operand->type = GPU_OPERAND_BUILTIN;
    } else if (is_register(token)) {
        if (!parse_register(parser, &index))
            return false;
        operand->type = GPU_OPERAND_REGISTER;
        instruction->reads[instruction->read_count++] = index;
    } else {
        if (!take_name(parser, &parser->program->parameters, &index))
            return false;
        operand->type = GPU_OPERAND_PARAMETER;
    }
    operand->value = index;
    return true;
}

static bool parse_array(Parser *parser, int *array) {
    if (parser->cursor.at->type != TOKEN_NAME || is_register(parser->cursor.at))
        return cursor_fail(&parser->cursor, tr("an array's name"));
    return take_name(parser, &parser->program->arrays, array);
}

// element = array ["[" value [("+" | "-") digits] "]"]
static bool parse_element(Parser *parser, GpuInstruction *instruction) {
    Cursor *cursor = &parser->cursor;
    if (!parse_array(parser, &instruction->array))
        return false;
    if (!cursor_accept(cursor, "[")) {
        const bool is_shared = parser->program->arrays.items[instruction->array].shared_size;
        instruction->index =
            (GpuOperand){GPU_OPERAND_BUILTIN, is_shared ? BUILTIN_THREAD_INDEX : BUILTIN_GLOBAL_ID};
        return true;
    }
    if (!parse_value(parser, instruction, &instruction->index))
        return false;
    const bool has_offset = cursor_is(cursor, "+") || cursor_is(cursor, "-");
    return (!has_offset || parse_number(parser, &instruction->offset)) &&
           cursor_expect(cursor, "]");
}

static bool parse_operand(Parser *parser, GpuInstruction *instruction, char sort) {
    if (sort == 'd')
        return parse_register(parser, &instruction->writes);
    if (sort == 'm')
        return parse_element(parser, instruction);
    if (sort == 'v')
        return parse_value(parser, instruction, &instruction->sources[instruction->source_count++]);
    if (parser->cursor.at->type != TOKEN_NAME)
        return cursor_fail(&parser->cursor, tr("a label"));
    const Token *label = cursor_take(&parser->cursor);
    PUSH(parser->arena, parser->jumps, (Jump){parser->program->instructions.count, label});
    return true;
}

// guard = "(" ["!"] register ")" | "@" ["!"] register
static bool parse_guard(Parser *parser, GpuInstruction *instruction) {
    Cursor *cursor = &parser->cursor;
    const bool is_bracketed = cursor_accept(cursor, "(");
    if (!is_bracketed && !cursor_accept(cursor, "@"))
        return true;
    instruction->guard_is_negated = cursor_accept(cursor, "!");
    if (!parse_register(parser, &instruction->guard))
        return false;
    instruction->reads[instruction->read_count++] = instruction->guard;
    return !is_bracketed || cursor_expect(cursor, ")");
}

// instruction = [guard] mnemonic [operand {"," operand}]
static bool parse_instruction(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    const Place start = cursor->at->place;
    GpuInstruction instruction = {.writes = GPU_NONE, .array = GPU_NONE, .guard = GPU_NONE};
    if (!parse_guard(parser, &instruction))
        return false;
    if (cursor->at->type != TOKEN_NAME)
        return cursor_fail(cursor, tr("an instruction"));
    const Token *mnemonic = cursor_take(cursor);
    instruction.opcode = gpu_opcode_spelled(text_lower(parser->arena, mnemonic->text));
    if (instruction.opcode == GPU_OPCODE_COUNT)
        return fail_at(parser, mnemonic, tr("the GPU has no instruction `%s`"));
    if (instruction.opcode == GPU_BARRIER && instruction.guard != GPU_NONE)
        return fail_at(parser, mnemonic, tr("`%s` takes no guard, as every thread must reach it"));
    const GpuOpcodeInfo *info = &GPU_OPCODES[instruction.opcode];
    for (const char *sort = info->operands; *sort; sort++)
        if ((sort != info->operands && !cursor_expect(cursor, ",")) ||
            !parse_operand(parser, &instruction, *sort))
            return false;
    instruction.work = info->work;
    instruction.place = place_through(start, cursor->at[-1].place);
    instruction.text = place_text(parser->arena, instruction.place);
    PUSH(parser->arena, parser->program->instructions, instruction);
    return true;
}

// shared = ".shared" array "[" digits "]"
static bool parse_shared(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    const Token *name = cursor->at;
    if (gpu_name_find(parser->program->arrays, name->text) != GPU_NONE)
        return fail_at(parser, name, tr("declare `%s` once, before its first use"));
    int array = 0;
    int64_t size = 0;
    if (!parse_array(parser, &array) || !cursor_expect(cursor, "[") || !parse_number(parser, &size))
        return false;
    if (size < 1 || size > GPU_MOST_SHARED) {
        findings_error(cursor->findings, &CODE_SYNTAX, cursor->at[-1].place,
                       tr("a shared array has from 1 to %d elements"), GPU_MOST_SHARED);
        return false;
    }
    parser->program->arrays.items[array].shared_size = (int)size;
    return cursor_expect(cursor, "]");
}

// line = {label ":"} [shared | instruction]
static bool parse_line(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    while (cursor->at->type == TOKEN_NAME && text_equals(cursor->at[1].text, ":")) {
        const char *label = text_lower(parser->arena, cursor->at->text);
        if (map_get(&parser->labels, label) != NOT_FOUND)
            return fail_at(parser, cursor->at, tr("the label `%s` is there already"));
        map_put(parser->arena, &parser->labels, label, parser->program->instructions.count);
        cursor->at += 2;
    }
    if (cursor_at_line_end(cursor))
        return true;
    if (!(cursor_accept(cursor, ".shared") ? parse_shared(parser) : parse_instruction(parser)))
        return false;
    return cursor_at_line_end(cursor) || cursor_fail(cursor, tr("the end of the line"));
}

static void resolve_jumps(Parser *parser) {
    GpuProgram *program = parser->program;
    EACH(instruction, program->instructions)
        instruction->target = program->instructions.count;
    EACH(jump, parser->jumps) {
        const int target = map_get(&parser->labels, text_lower(parser->arena, jump->label->text));
        if (target == NOT_FOUND)
            fail_at(parser, jump->label, tr("there is no label `%s`"));
        program->instructions.items[jump->instruction].target = target;
    }
}

GpuProgram *gpu_assembly_parse(Findings *findings, const Source *source) {
    Arena *arena = findings->arena;
    const int errors_before = findings->errors;
    Parser parser = {.arena = arena,
                     .cursor = lex(findings, source, SYNTAX_ASSEMBLY),
                     .program = NEW(arena, GpuProgram)};
    for (; parser.cursor.at->type != TOKEN_END; cursor_skip_line(&parser.cursor)) {
        if (parse_line(&parser) && parser.program->instructions.count > GPU_MOST_INSTRUCTIONS) {
            findings_error(findings, &CODE_TOO_LARGE, LAST(parser.program->instructions).place,
                           tr("a kernel may have %d instructions"), GPU_MOST_INSTRUCTIONS);
            return NULL;
        }
    }
    if (findings->errors == errors_before && !parser.program->instructions.count)
        findings_error(findings, &CODE_SYNTAX, place_whole(source), "%s",
                       tr("there is no instruction here"));
    if (findings->errors == errors_before)
        resolve_jumps(&parser);
    if (findings->errors != errors_before)
        return NULL;
    gpu_program_find_joins(arena, parser.program);
    parser.program->listing = source->text;
    return parser.program;
}
