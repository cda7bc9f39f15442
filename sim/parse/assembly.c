#include "sim/parse/assembly.h"

#include "base/text/strings.h"
#include "sim/parse/lexer.h"
#include "sim/parse/registers.h"

const Code CODE_UNSUPPORTED = {
    "unsupported",
    TR_LATER("The answer uses something that the course's machine does not have, and that could "
             "change the result. The message shows how to write it instead."),
    "v[i:i+2] = [f3, f4]",
};

typedef enum { ARGUMENT_REGISTER, ARGUMENT_NUMBER, ARGUMENT_MEMORY, ARGUMENT_NAME } ArgumentType;

// For memory, the operand holds both the base register and the offset.
typedef struct {
    ArgumentType type;
    Operand operand;
    const Token *first;
} Argument;

typedef struct {
    const Token *mnemonic;
    const char *lower;
    Argument arguments[1 + MOST_SOURCES];
    int count;
} Line;

typedef struct {
    int instruction;
    const Token *label;
    const char *key;
} Jump;

typedef struct {
    Cursor cursor;
    Arena *arena;
    Program *program;
    Map labels;
    // How often each of the local labels `0:` to `9:` has been defined so far.
    int local_labels[10];
    LIST(Jump) jumps;
} Parser;

// `1b` is the last `1:` above, and `1f` the next one below.
static bool is_local_label(const Token *token, const char *suffixes) {
    return token->type == TOKEN_NUMBER && is_digit(token->text[0]) &&
           strlen(token->text) == 1 + (*suffixes != '\0') && strchr(suffixes, token->text[1]);
}

static const char *label_key(const Parser *parser, const Token *token) {
    if (token->type == TOKEN_NAME)
        return text_lower(parser->arena, token->text);
    return arena_printf(parser->arena, "%c %d", token->text[0],
                        parser->local_labels[token->text[0] - '0'] + (token->text[1] == 'f'));
}

static RegisterFile file_of(const Parser *parser, int reg) {
    return parser->program->registers.items[reg].file;
}

// Takes the next token if it names a register.
static int accept_register(Parser *parser) {
    const Token *token = parser->cursor.at;
    if (token->type != TOKEN_NAME)
        return NO_REGISTER;
    const RegisterName name = register_name_parse(parser->arena, token->text);
    if (name.file == FILE_NONE)
        return NO_REGISTER;
    cursor_take(&parser->cursor);
    return program_register(parser->program, name.key, token->text, name.file);
}

// number = ["+" | "-"] NUMBER ["/" NUMBER]
static bool parse_number(Parser *parser, Fraction *number) {
    Cursor *cursor = &parser->cursor;
    const bool negative = !cursor_accept(cursor, "+") && cursor_accept(cursor, "-");
    *number = fraction_parse(cursor->at->text);
    if (cursor->at->type != TOKEN_NUMBER || !fraction_is_known(*number) ||
        number->numerator >= LARGEST_LITERAL)
        return cursor_fail(cursor, tr("a register, a number or an address such as `4(r1)`"));
    cursor_take(cursor);
    if (cursor_is(cursor, "/")) {
        const Fraction quotient = fraction_div(*number, fraction_parse(cursor->at[1].text));
        if (fraction_is_known(quotient)) {
            *number = quotient;
            cursor->at += 2;
        }
    }
    number->numerator *= negative ? -1 : 1;
    return true;
}

// argument = REGISTER | NAME | number | [number] "(" REGISTER ")"
static bool parse_argument(Parser *parser, Argument *argument) {
    Cursor *cursor = &parser->cursor;
    *argument = (Argument){ARGUMENT_NUMBER, operand_whole(0), cursor->at};
    Operand *operand = &argument->operand;
    if (cursor->at->type == TOKEN_NAME || is_local_label(cursor->at, "bf")) {
        operand->reg = accept_register(parser);
        argument->type = operand->reg ? ARGUMENT_REGISTER : ARGUMENT_NAME;
        if (!operand->reg)
            cursor_take(cursor);
    } else if (!cursor_is(cursor, "(") && !parse_number(parser, &operand->number)) {
        return false;
    } else if (cursor_accept(cursor, "(")) {
        argument->type = ARGUMENT_MEMORY;
        const Token *base = cursor->at;
        operand->reg = accept_register(parser);
        if (file_of(parser, operand->reg) != FILE_INT) {
            cursor->at = base;
            return cursor_fail(cursor, tr("an integer register such as `r1`"));
        }
        if (!cursor_expect(cursor, ")"))
            return false;
    }
    operand->place = place_through(argument->first->place, cursor->at[-1].place);
    return true;
}

// guard = "(" ["!"] REGISTER ")"
static bool parse_guard(Parser *parser, Instruction *instruction) {
    Cursor *cursor = &parser->cursor;
    if (!cursor_accept(cursor, "("))
        return true;
    instruction->guard_negated = cursor_accept(cursor, "!");
    const Token *name = cursor->at;
    instruction->guard = accept_register(parser);
    if (file_of(parser, instruction->guard) == FILE_PREDICATE)
        return cursor_expect(cursor, ")");
    cursor->at = name;
    return cursor_fail(cursor, tr("a predicate register such as `p1`"));
}

static bool fail_at(Parser *parser, const Argument *argument, const char *expected) {
    parser->cursor.at = argument->first;
    return cursor_fail(&parser->cursor, expected);
}

static bool fail_form(Parser *parser, const Line *line, const char *operands) {
    findings_error(parser->cursor.findings, &CODE_SYNTAX, line->mnemonic->place,
                   tr("`%s` is written like this: `%s%s`"), line->lower, line->lower, operands);
    return false;
}

// Among the rows that this mnemonic can mean, prefers the one that writes the right register file.
static bool find_opcode(Parser *parser, const Line *line, Opcode *found) {
    const bool has_register = line->count && line->arguments[0].type == ARGUMENT_REGISTER;
    const RegisterFile file =
        has_register ? file_of(parser, line->arguments[0].operand.reg) : FILE_NONE;
    bool known = false;
    for (int opcode = 0; opcode < OPCODE_COUNT; opcode++) {
        if (!opcode_is_spelled((Opcode)opcode, line->lower))
            continue;
        if (!known || OPCODES[opcode].file == file)
            *found = (Opcode)opcode;
        known = true;
        if (OPCODES[opcode].file == file)
            break;
    }
    if (known)
        return true;
    Findings *findings = parser->cursor.findings;
    findings_error(findings, &CODE_SYNTAX, line->mnemonic->place,
                   tr("`%s` is not an instruction of this machine"),
                   text_excerpt(parser->arena, line->mnemonic->text));
    findings_hint(findings, "%s",
                  tr("It has ld, sd, add, sub, mul, div, neg, mov, slt, sle, seq, sel, addi, the "
                     "branches and nop, one operation each. A label ends with a colon."));
    return false;
}

// DLX writes a store's address first; the others write it last.
static bool build_access(Parser *parser, const Line *line, Instruction *instruction) {
    const bool address_first =
        instruction->opcode == OP_STORE && line->arguments[0].type == ARGUMENT_MEMORY;
    const Argument *value = &line->arguments[address_first];
    const Argument *memory = &line->arguments[!address_first];
    if (line->count != 2 || memory->type != ARGUMENT_MEMORY || value->type != ARGUMENT_REGISTER)
        return fail_form(parser, line, " f1,0(r1)");
    if (memory->operand.number.denominator != 1)
        return fail_at(parser, memory, tr("a whole number of bytes"));
    instruction->address = (Address){.base = memory->operand.reg,
                                     .offset = memory->operand.number.numerator,
                                     .place = memory->operand.place};
    if (instruction->opcode == OP_LOAD)
        instruction->destination = value->operand.reg;
    else
        instruction->sources[0] = value->operand;
    return true;
}

static bool check_source(Parser *parser, const Argument *argument, bool is_integer) {
    const Operand *operand = &argument->operand;
    bool fits =
        argument->type == ARGUMENT_NUMBER && (!is_integer || operand->number.denominator == 1);
    if (argument->type == ARGUMENT_REGISTER)
        fits = (file_of(parser, operand->reg) == FILE_INT) == is_integer;
    return fits || fail_at(parser, argument,
                           is_integer ? tr("an integer register such as `r1`, or a whole number")
                                      : tr("a float register such as `f1`, or a number"));
}

static bool build_computation(Parser *parser, const Line *line, Instruction *instruction) {
    static const char *const examples[FILE_COUNT][1 + MOST_SOURCES] = {
        [FILE_INT] = {"", " r1,r2", " r1,r1,4", ""},
        [FILE_FLOAT] = {"", " f2,f1", " f3,f1,f2", " f3,p1,f1,f2"},
        [FILE_PREDICATE] = {"", " p2,p1", " p1,f1,f2", ""},
    };
    const OpcodeInfo *info = &OPCODES[instruction->opcode];
    const Argument *result = &line->arguments[0];
    const RegisterFile file = file_of(parser, result->operand.reg);
    const bool moves_predicate = instruction->opcode == OP_MOVE && file == FILE_PREDICATE;
    if (line->count != 1 + info->sources || result->type != ARGUMENT_REGISTER ||
        (file != info->file && !moves_predicate))
        return fail_form(parser, line, examples[info->file][info->sources]);
    instruction->destination = result->operand.reg;
    for (int i = 0; i < info->sources; i++) {
        const Argument *argument = &line->arguments[i + 1];
        // `add f2,f1,r0` is the old idiom for a move.
        if (file != FILE_INT && argument->type == ARGUMENT_REGISTER &&
            argument->operand.reg == program_find_register(parser->program, "r0"))
            instruction->sources[i] = operand_whole(0);
        else if (check_source(parser, argument, file == FILE_INT))
            instruction->sources[i] = argument->operand;
        else
            return false;
    }
    return true;
}

static bool build_branch(Parser *parser, const Line *line, Instruction *instruction) {
    static const char *const examples[] = {" loop", " r1,loop", " r1,r2,loop"};
    const int compared = OPCODES[instruction->opcode].sources - text_ends_with(line->lower, "z");
    if (line->count != compared + 1 || (line->arguments[compared].type != ARGUMENT_NAME &&
                                        line->arguments[compared].type != ARGUMENT_REGISTER))
        return fail_form(parser, line, examples[compared]);
    instruction->sources[1] = operand_whole(0);
    for (int i = 0; i < compared; i++) {
        const Argument *argument = &line->arguments[i];
        if (argument->operand.reg && file_of(parser, argument->operand.reg) != FILE_INT) {
            findings_error(parser->cursor.findings, &CODE_UNSUPPORTED, argument->operand.place,
                           "%s", tr("a branch cannot test the data"));
            findings_hint(parser->cursor.findings, "%s",
                          tr("Compare with `slt p1,f1,f2`, then choose with `sel f3,p1,f4,f5` or "
                             "guard an instruction: `(p1) sd f3,0(r1)`."));
            return false;
        }
        if (!check_source(parser, argument, true))
            return false;
        instruction->sources[i] = argument->operand;
    }
    PUSH(parser->arena, parser->jumps,
         (Jump){parser->program->instructions.count, line->arguments[compared].first,
                label_key(parser, line->arguments[compared].first)});
    return true;
}

static bool build(Parser *parser, const Line *line, Instruction *instruction) {
    switch (OPCODES[instruction->opcode].form) {
    case FORM_LOAD:
    case FORM_STORE:
        return build_access(parser, line, instruction);
    case FORM_COMPUTE:
        return build_computation(parser, line, instruction);
    case FORM_BRANCH:
        return build_branch(parser, line, instruction);
    case FORM_BARE:
        break;
    }
    // DLX ends a program with `trap 0`.
    return line->count <= (instruction->opcode == OP_HALT) || fail_form(parser, line, "");
}

// instruction = [guard] MNEMONIC [argument {[","] argument}]
static bool parse_instruction(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    Instruction instruction = {.place = cursor->at->place};
    if (!parse_guard(parser, &instruction))
        return false;
    if (cursor->at->type != TOKEN_NAME)
        return cursor_fail(cursor, tr("an instruction"));
    Line line = {.mnemonic = cursor_take(cursor)};
    line.lower = text_lower(parser->arena, line.mnemonic->text);
    while (!cursor_at_line_end(cursor)) {
        if (line.count == COUNT_OF(line.arguments))
            return find_opcode(parser, &line, &instruction.opcode) &&
                   cursor_fail(cursor, tr("the end of the line"));
        if (!parse_argument(parser, &line.arguments[line.count++]))
            return false;
        cursor_accept(cursor, ",");
    }
    instruction.place = place_through(instruction.place, cursor->at[-1].place);
    if (!find_opcode(parser, &line, &instruction.opcode) || !build(parser, &line, &instruction))
        return false;
    if (instruction.guard && !opcode_is_data(instruction.opcode)) {
        findings_error(cursor->findings, &CODE_UNSUPPORTED, instruction.place, "%s",
                       tr("only loads, stores and instructions on f and p registers take a guard"));
        return false;
    }
    program_add(parser->program, instruction);
    return true;
}

// line = {NAME ":"} [directive | instruction]
static void parse_line(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    while ((cursor->at->type == TOKEN_NAME || is_local_label(cursor->at, "")) &&
           text_equals(cursor->at[1].text, ":")) {
        if (cursor->at->type == TOKEN_NUMBER)
            parser->local_labels[cursor->at->text[0] - '0']++;
        const char *label = label_key(parser, cursor->at);
        if (map_get(&parser->labels, label) != NOT_FOUND)
            findings_error(cursor->findings, &CODE_SYNTAX, cursor->at->place,
                           tr("the label `%s` is used twice"), text_excerpt(parser->arena, label));
        map_put(parser->arena, &parser->labels, label, parser->program->instructions.count);
        cursor->at += 2;
    }
    const bool is_directive = text_is_one_of(cursor->at->text, ".text .code .globl .global .align");
    if (!cursor_at_line_end(cursor) && !is_directive)
        parse_instruction(parser);
    cursor_skip_line(cursor);
}

Program *assembly_parse(Findings *findings, const Source *source) {
    const int errors_before = findings->errors;
    Parser parser = {.cursor = lex(findings, source, SYNTAX_ASSEMBLY),
                     .arena = findings->arena,
                     .program = program_new(findings->arena, false)};
    while (parser.cursor.at->type != TOKEN_END)
        parse_line(&parser);
    if (findings->errors > errors_before)
        return NULL;
    EACH(jump, parser.jumps) {
        const int target = map_get(&parser.labels, jump->key);
        parser.program->instructions.items[jump->instruction].target = target;
        if (target == NOT_FOUND)
            findings_error(findings, &CODE_SYNTAX, jump->label->place,
                           tr("no line has the label `%s:`"),
                           text_excerpt(parser.arena, jump->label->text));
    }
    return findings->errors > errors_before ? NULL : parser.program;
}
