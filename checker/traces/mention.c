#include "checker/traces/mention.h"

#include "base/text/strings.h"
#include "sim/ir/opcodes.h"

Mention mention_parse(Arena *arena, const char *text) {
    enum { MOST_BYTES = 120 };
    text = text_lower(arena, arena_text(arena, text, strnlen(text, MOST_BYTES)));
    const char *colon = strrchr(text, ':');
    text = colon ? colon + 1 : text;
    // A row's number and a guard come before the mnemonic.
    text += strspn(text, " \t`0123456789.)");
    if (*text == '(' && strchr(text, ')'))
        text = strchr(text, ')') + 1;
    text += strspn(text, " \t");
    const size_t length = strcspn(text, " \t,`");
    Buffer operands = {.arena = arena};
    for (const char *at = text + length; *at; at++) {
        const bool parts = *at == ',' || (is_space(*at) && !strchr("()", at[strspn(at, " \t")]));
        if (parts && operands.size && !strchr(",(", operands.data[operands.size - 1]))
            buffer_add_char(&operands, ',');
        else if (!parts && !is_space(*at) && !strchr("#$`", *at))
            buffer_add_char(&operands, *at);
    }
    if (operands.size && operands.data[operands.size - 1] != ',')
        buffer_add_char(&operands, ',');
    return (Mention){arena_text(arena, text, length), buffer_text(&operands)};
}

Likeness mention_likeness(Mention written, Mention actual) {
    if (!*written.mnemonic)
        return LIKENESS_SAME;
    if (!mnemonics_agree(written.mnemonic, actual.mnemonic))
        return LIKENESS_NONE;
    return text_starts_with(actual.operands, written.operands) ? LIKENESS_SAME : LIKENESS_MNEMONIC;
}

static bool names_an_instruction(Mention written, const Mention *program, int count) {
    for (int i = 0; i < count; i++)
        if (text_starts_with(program[i].operands, written.operands) &&
            mnemonics_agree(written.mnemonic, program[i].mnemonic))
            return true;
    return false;
}

// A register or an address belongs to the instruction even if the student copied it wrongly.
static bool looks_like_operand(const char *text) {
    const bool is_register = *text && strchr("rfxp$", to_lower(*text)) && is_digit(text[1]);
    return is_register || (text_ends_with(text, ")") && !strchr(text, ' '));
}

Row row_rejoin_instruction(Arena *arena, const Row *row, int column, const Mention *program,
                           int count) {
    enum { MOST_OPERANDS = 4 };
    Cell joined = row_cell(row, column);
    if (!strchr(joined.text, ' ') || strchr(joined.text, ','))
        return *row;
    int next = column + 1;
    for (; next < row->cells.count && next < column + MOST_OPERANDS; next++) {
        const Cell cell = row->cells.items[next];
        const char *longer = arena_printf(arena, "%s,%s", joined.text, cell.text);
        if (!*cell.text || (!looks_like_operand(cell.text) &&
                            !names_an_instruction(mention_parse(arena, longer), program, count)))
            break;
        joined = (Cell){longer, place_through(joined.place, cell.place)};
    }
    Row mended = {.place = row->place};
    for (int i = 0; i < row->cells.count; i++)
        if (i <= column || i >= next)
            PUSH(arena, mended.cells, i == column ? joined : row->cells.items[i]);
    return mended;
}
