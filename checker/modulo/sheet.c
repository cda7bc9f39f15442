#include "checker/modulo/sheet.h"

#include "base/memory/map.h"
#include "base/text/strings.h"
#include "sim/modulo/schedule/schedule.h"

const Code CODE_UNKNOWN_OPERATION = {
    "unknown-operation",
    TR_LATER("The answer names an operation that the problem does not have. Use the names in the "
             "handout's table."),
    "op;cycle\nload;0",
};

bool modulo_cell_is_empty(const char *text) {
    return !text[strspn(text, "-_?. ")] || text_is_one_of(text, "NaN nan");
}

bool modulo_read_whole(Arena *arena, const char *text, int *value) {
    const Quantity quantity = quantity_parse(arena, text);
    for (int i = 0; i < quantity.count && !quantity.is_percent; i++) {
        const Fraction number = quantity.readings[i];
        if (number.denominator == 1 && number.numerator >= -MODULO_MOST_CYCLE &&
            number.numerator <= MODULO_MOST_CYCLE) {
            *value = (int)number.numerator;
            return true;
        }
    }
    return false;
}

static size_t gap_at(const char *text) {
    static const char *const arrows[] = {"->", "=>", "\u2192"};
    for (int i = 0; i < COUNT_OF(arrows); i++)
        if (text_starts_with(text, arrows[i]))
            return strlen(arrows[i]);
    return *text && strchr(" \t\n,;/|+&>:`*\"{}()[]", *text);
}

ValueList modulo_words(Arena *arena, const char *text, Place place) {
    ValueList words = {0};
    const bool is_verbatim = place.length == (int)strlen(text);
    for (const char *at = text; *at;) {
        size_t length = 0;
        while (at[length] && !gap_at(at + length))
            length++;
        const char *word = arena_text(arena, at, length);
        const Place own = {place.source, place.offset + (int)(at - text), (int)length};
        if (!modulo_cell_is_empty(word))
            PUSH(arena, words, (Value){"", word, is_verbatim ? own : place});
        at += length + gap_at(at + length);
    }
    return words;
}

int modulo_named_op(Arena *arena, const ModuloGraph *graph, const char *text) {
    const ValueList words = modulo_words(arena, text, NOWHERE);
    return words.count ? modulo_find_op(graph, words.items[0].text) : NO_OPERATION;
}

void modulo_report_unknown(Findings *findings, const char *name, Place place) {
    findings_error(findings, &CODE_UNKNOWN_OPERATION, place, tr("there is no operation `%s`"),
                   text_excerpt(findings->arena, name));
}

bool modulo_mentions(Arena *arena, const Source *source, const char *value_names) {
    const ValueList values = values_read(arena, source);
    EACH(value, values)
        if (text_is_one_of(value->key, value_names))
            return true;
    return false;
}

// A line with no separator, such as `a 3` or `a = 3`, is parted at its first gap.
static Row parted(Arena *arena, Row row) {
    const Cell whole = row.cells.items[0];
    const int head = (int)strcspn(whole.text, " \t=:;,");
    const int tail = head + (int)strspn(whole.text + head, " \t=:;,");
    if (row.cells.count > 1 || !whole.text[head] || whole.place.length != (int)strlen(whole.text))
        return row;
    const Source *source = whole.place.source;
    Row parts = {.place = row.place};
    PUSH(arena, parts.cells,
         (Cell){arena_text(arena, whole.text, (size_t)head), {source, whole.place.offset, head}});
    PUSH(arena, parts.cells,
         (Cell){whole.text + tail, {source, whole.place.offset + tail, whole.place.length - tail}});
    return parts;
}

// From a `#` on, the row is a comment.
static Row uncommented(Arena *arena, Row row) {
    for (int column = 0; column < row.cells.count; column++) {
        Cell *cell = &row.cells.items[column];
        const char *mark = strchr(cell->text, '#');
        if (!mark)
            continue;
        cell->text = text_trim(arena, arena_text(arena, cell->text, (size_t)(mark - cell->text)));
        cell->place.length = int_min(cell->place.length, (int)strlen(cell->text));
        row.cells.count = column + (*cell->text != '\0');
    }
    return row;
}

// Under a header, `ii;3` is the row of an operation called `ii`, if the value came earlier.
static bool is_value(Arena *arena, const AnswerSheet *sheet, const Row *row, const char *names,
                     StringList *given) {
    const char *text = row->cells.items[0].text;
    const size_t length = strcspn(text, "=:;,\t");
    const char *name = text_fold(arena, arena_text(arena, text, length));
    if (!*name || !text_is_one_of(name, names))
        return false;
    if (string_list_find(*given, name) >= 0)
        return text[length] || !sheet->header;
    PUSH(arena, *given, name);
    return true;
}

static void keep_values(AnswerSheet *sheet, const Map *table_lines) {
    ValueList *values = &sheet->quiz.values;
    int kept = 0;
    EACH(value, *values)
        if (map_get_number(table_lines, (uint64_t)place_line(value->place)) == NOT_FOUND)
            values->items[kept++] = *value;
    values->count = kept;
}

bool answer_sheet_read(Attempt *attempt, const char *key_headings, const char *value_names,
                       AnswerSheet *sheet) {
    Arena *arena = attempt->arena;
    *sheet = (AnswerSheet){.quiz = quiz_start(attempt)};
    Table table;
    if (!table_read(attempt->findings, attempt->source, &table))
        return false;
    StringList given = {0};
    Map table_lines = {0};
    EACH(written, table.rows) {
        Row row = uncommented(arena, *written);
        if (!row.cells.count)
            continue;
        const Row parts = parted(arena, row);
        const int key = sheet->header ? NO_COLUMN : row_find_column(arena, &parts, key_headings, 0);
        int number;
        if (key != NO_COLUMN && parts.cells.count > 1 &&
            !modulo_read_whole(arena, row_cell(&parts, key + 1).text, &number) &&
            (key > 0 || !strpbrk(row.cells.items[0].text, "=:"))) {
            sheet->header = COPY_ARRAY(arena, &parts, 1);
            sheet->key = key;
            sheet->rows.count = 0;
            table_lines = (Map){0};
        } else if (is_value(arena, sheet, &row, value_names, &given)) {
            continue;
        } else {
            PUSH(arena, sheet->rows, parts);
        }
        map_put_number(arena, &table_lines, (uint64_t)place_line(row.place), 1);
    }
    keep_values(sheet, &table_lines);
    return true;
}

int answer_sheet_column(const AnswerSheet *sheet, const char *headings, int usual) {
    return sheet->header ? row_find_column(sheet->quiz.attempt->arena, sheet->header, headings, 0)
                         : usual;
}

int answer_sheet_cycles(const AnswerSheet *sheet) {
    const int column = answer_sheet_column(sheet, CYCLE_HEADINGS, NO_COLUMN);
    return column == NO_COLUMN ? sheet->key + 1 : column;
}
