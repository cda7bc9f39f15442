#include "base/table/table.h"

#include "base/text/strings.h"

#include <csv.h>

typedef struct {
    Arena *arena;
    const Source *source;
    Table *table;
    Row row;
    // The field being read starts at `start`; libcsv has been given the text up to `end`.
    int start;
    int end;
} Reader;

static char declared_separator(const char *line) {
    line += *line == '"';
    const bool declares = strncmp(line, "sep=", 4) == 0 || strncmp(line, "SEP=", 4) == 0;
    return (char)(declares && line[4] != '\n' ? line[4] : '\0');
}

static const char SEPARATORS[] = ",;\t|";
enum { COMMA, SEMICOLON, TAB, BAR, SEPARATOR_COUNT };

// On how many lines each separator stands outside quotes, and on how many it does so twice.
typedef struct {
    int once[SEPARATOR_COUNT];
    int twice[SEPARATOR_COUNT];
} Census;

static void count_line(Census *census, const char *line) {
    int seen[SEPARATOR_COUNT] = {0};
    for (bool quoted = false; *line && *line != '\n'; line++) {
        quoted ^= *line == '"';
        const char *separator = quoted || is_letter(*line) ? NULL : strchr(SEPARATORS, *line);
        if (separator)
            seen[separator - SEPARATORS]++;
    }
    for (int i = 0; i < SEPARATOR_COUNT; i++) {
        census->once[i] += seen[i] > 0;
        census->twice[i] += seen[i] > 1;
    }
}

// Instructions hold commas, so any other separator wins if it is on half as many lines.
static char detect_separator(const Source *source) {
    Census census = {0};
    EACH(start, source->line_starts) {
        const char *line = source->text + *start;
        if (declared_separator(line) && !source->is_sheet)
            return declared_separator(line);
        count_line(&census, line);
    }
    // A spreadsheet that expects commas puts each `a;b;c` in one cell, or cuts it at its commas.
    if (source->is_sheet && census.once[TAB])
        return census.twice[SEMICOLON] > census.once[TAB] ? ';' : '\t';
    int best = SEMICOLON;
    for (int i = TAB; i < SEPARATOR_COUNT; i++)
        if (census.once[i] > census.once[best])
            best = i;
    return SEPARATORS[2 * census.once[best] > census.once[COMMA] ? best : COMMA];
}

static Place trimmed_place(const Source *source, int start, int end) {
    while (start < end && is_space(source->text[start]))
        start++;
    while (end > start && is_space(source->text[end - 1]))
        end--;
    return (Place){source, start, end - start};
}

// NOLINTNEXTLINE(readability-non-const-parameter): libcsv fixes the signature.
static void on_cell(void *bytes, size_t size, void *context) {
    Reader *reader = context;
    const char *text = bytes;
    for (; size && is_space(*text); size--)
        text++;
    while (size && is_space(text[size - 1]))
        size--;
    const Cell cell = {size ? arena_text(reader->arena, text, size) : "",
                       trimmed_place(reader->source, reader->start, reader->end)};
    PUSH(reader->arena, reader->row.cells, cell);
    reader->start = reader->end + 1;
}

static bool is_markdown_rule(const Row *row) {
    EACH(cell, row->cells)
        if (!strchr(cell->text, '-') || cell->text[strspn(cell->text, "-: ")])
            return false;
    return true;
}

static void on_row(int terminator, void *context) {
    (void)terminator;
    Reader *reader = context;
    Row row = reader->row;
    reader->row = (Row){0};
    reader->start = reader->end + 1;
    while (row.cells.count && !*LAST(row.cells).text)
        row.cells.count--;
    if (!row.cells.count)
        return;
    row.place = place_through(row.cells.items[0].place, LAST(row.cells).place);
    // A Markdown row opens with its separator.
    if (reader->table->separator == '|' && !*row.cells.items[0].text) {
        row.cells.items++;
        row.cells.capacity = --row.cells.count;
    }
    if (!is_markdown_rule(&row))
        PUSH(reader->arena, reader->table->rows, row);
}

static bool is_directive(const char *line) {
    return declared_separator(line) || text_starts_with(line, "%%") ||
           text_starts_with(line, "```");
}

static int is_blank_not_tab(unsigned char c) {
    return c == ' ';
}

// libcsv counts no lines, so it gets the text one field at a time and we keep the position.
static void feed(Reader *reader, struct csv_parser *parser) {
    const char *text = reader->source->text;
    const char stops[] = {reader->table->separator, '\n', '\0'};
    for (int at = 0; at < reader->source->size; at = reader->end + 1) {
        const bool skips =
            at == reader->start && !reader->row.cells.count && is_directive(text + at);
        reader->end = at + (int)strcspn(text + at, skips ? "\n" : stops);
        const size_t size = (size_t)(reader->end - at) + (text[reader->end] != '\0');
        if (skips)
            reader->start = reader->end + 1;
        else if (csv_parse(parser, text + at, size, on_cell, on_row, reader) != size)
            memory_exhausted();
    }
    reader->end = reader->source->size;
    reader->start = int_min(reader->start, reader->end);
}

bool table_read(Findings *findings, const Source *source, Table *table) {
    enum { FIELD_GROWTH = 16 * 1024 };
    *table = (Table){.separator = detect_separator(source)};
    Reader reader = {.arena = findings->arena, .source = source, .table = table};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)table->separator);
    csv_set_blk_size(&parser, FIELD_GROWTH);
    if (table->separator == '\t')
        csv_set_space_func(&parser, is_blank_not_tab);
    // A worksheet's cells are never quoted, and decoded text has no NUL.
    if (table->separator == '\t' && source->is_sheet)
        csv_set_quote(&parser, '\0');
    feed(&reader, &parser);
    // A quote inside a cell is ordinary text; only one that swallows the rest of the file is wrong.
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    const bool closed = csv_fini(&parser, on_cell, on_row, &reader) == 0;
    csv_free(&parser);
    if (!closed)
        findings_error(findings, &CODE_SYNTAX, trimmed_place(source, reader.start, reader.end),
                       "%s", tr("this quotation mark is never closed"));
    return closed;
}

Cell row_cell(const Row *row, int column) {
    if (column >= 0 && column < row->cells.count)
        return row->cells.items[column];
    return (Cell){"", {row->place.source, row->place.offset + row->place.length, 0}};
}

int row_find_column(Arena *arena, const Row *header, const char *headings, int start) {
    for (int column = start; column < header->cells.count; column++) {
        const char *text = header->cells.items[column].text;
        if (*text && text_is_one_of(text_fold(arena, text), headings))
            return column;
    }
    return NO_COLUMN;
}
