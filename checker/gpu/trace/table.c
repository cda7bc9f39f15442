#include "checker/gpu/trace/table.h"

#include "base/text/strings.h"

typedef struct {
    Findings *findings;
    const Launch *launch;
    Table table;
    WarpTable *out;
} Reading;

typedef struct {
    int pc;
    int instruction;
    int warp;
    StageColumns stages;
} LongColumns;

Mention gpu_mention(Arena *arena, const char *text) {
    return mention_parse(arena, *text == '@' ? text + strcspn(text, " \t") : text);
}

int cell_number(const char *text) {
    enum { MOST_DIGITS = 7 };
    while (is_letter(*text) || (*text && strchr(" _#`*", *text)))
        text++;
    const size_t digits = strspn(text, "0123456789");
    const char *rest = text + digits;
    rest += (*rest == '.' || *rest == ',') && rest[1] == '0' ? 2 : 0;
    if (!digits || digits > MOST_DIGITS || (*rest && !strchr(" :`*", *rest)))
        return GPU_NONE;
    int number = 0;
    for (size_t i = 0; i < digits; i++)
        number = number * 10 + text[i] - '0';
    return number;
}

static bool says_idle(Arena *arena, const char *text) {
    return text_is_one_of(text_fold(arena, text),
                          "nop noop idle stall bubble x nan wait ocioso bolha espera");
}

static bool find_long_columns(Arena *arena, const Row *header, LongColumns *columns) {
    columns->pc = row_find_column(arena, header, "pc", 0);
    columns->instruction = instruction_column_find(arena, header);
    columns->warp = row_find_column(arena, header, "warp warps warpid wid", 0);
    return stage_columns_find(arena, header, 0, &columns->stages);
}

static void read_long_row(const Reading *reading, const Row *row, const LongColumns *columns) {
    Arena *arena = reading->findings->arena;
    const char *instruction = row_cell(row, columns->instruction).text;
    const Cell warp = row_cell(row, columns->warp);
    WarpRow read = {.warp = cell_number(warp.text),
                    .pc = cell_number(row_cell(row, columns->pc).text),
                    .warp_place = *warp.text ? warp.place : row->place};
    const bool names_nothing =
        !*text_fold(arena, instruction) && read.warp == GPU_NONE && read.pc == GPU_NONE;
    StageColumns repeated;
    if (says_idle(arena, instruction) || names_nothing || row_is_remark(row) ||
        stage_columns_find(arena, row, 0, &repeated))
        return;
    read.row = written_row_read(reading->findings, row, columns->instruction, &columns->stages);
    PUSH(arena, reading->out->rows, read);
}

static void read_long_form(const Reading *reading, const Row *header, const LongColumns *columns) {
    Arena *arena = reading->findings->arena;
    const GpuProgram *program = reading->launch->program;
    const int count = program->instructions.count;
    Mention *mentions = NEW_ARRAY(arena, Mention, count);
    for (int pc = 0; pc < count; pc++)
        mentions[pc] = mention_parse(arena, program->instructions.items[pc].text);
    const bool may_be_split = reading->table.separator == ',' && columns->instruction != NO_COLUMN;
    for (const Row *row = header + 1; row <= &LAST(reading->table.rows); row++) {
        const Row whole =
            may_be_split ? row_rejoin_instruction(arena, row, columns->instruction, mentions, count)
                         : *row;
        read_long_row(reading, &whole, columns);
    }
}

static void read_timeline_row(const Reading *reading, const Row *row, int first_column,
                              int first_cycle, int last_column) {
    Arena *arena = reading->findings->arena;
    const Cell label = row_cell(row, first_column - 1);
    const int warp = cell_number(label.text);
    // A row of idle cycles or of totals.
    if (row_is_remark(row) || (warp == GPU_NONE && launch_warps(reading->launch) > 1))
        return;
    for (int column = first_column; column < row->cells.count && column <= last_column; column++) {
        const Cell cell = row->cells.items[column];
        if (!*text_fold(arena, cell.text) || says_idle(arena, cell.text))
            continue;
        WarpRow read = {{.place = cell.place, .instruction = cell}, warp, GPU_NONE, label.place};
        read.row.stages.at[STAGE_FETCH] = cycles_from(first_cycle + column - first_column, 1);
        read.row.cells[STAGE_FETCH] = cell.place;
        PUSH(arena, reading->out->rows, read);
    }
}

// A long timeline may go on below, under a heading row that starts where the last one stopped.
static bool continues_timeline(const Row *row, int first_column, int next_cycle) {
    const int first = cell_number(row_cell(row, first_column).text);
    return cell_number(row_cell(row, first_column - 1).text) == GPU_NONE &&
           (first == next_cycle || first == next_cycle % 10);
}

static int count_numbers(const Row *row, int first_column) {
    int count = 0;
    while (cell_number(row_cell(row, first_column + count).text) != GPU_NONE)
        count++;
    return count;
}

static void read_timeline(const Reading *reading, const Row *header, const int *cycles) {
    int first_column = 0;
    while (!cycles[first_column])
        first_column++;
    int first_cycle = 1;
    int width = count_numbers(header, first_column);
    for (const Row *row = header + 1; row <= &LAST(reading->table.rows); row++) {
        // Cells may run past the last heading, but not into a column of remarks.
        const bool has_remarks = *row_cell(header, first_column + width).text;
        if (continues_timeline(row, first_column, first_cycle + width)) {
            header = row;
            first_cycle += width;
            width = count_numbers(header, first_column);
        } else {
            read_timeline_row(reading, row, first_column, first_cycle,
                              has_remarks ? first_column + width - 1 : INT32_MAX);
        }
    }
    reading->out->is_timeline = true;
}

// Warps count from 1 and PCs from 0, unless the rows show that the student counts the other way.
static void settle_numbering(const Launch *launch, WarpTable *table) {
    const int warps = launch_warps(launch);
    const int instructions = launch->program->instructions.count;
    int warps_from_zero = 0;
    int pcs_from_one = 0;
    EACH(row, table->rows) {
        warps_from_zero += (row->warp == 0) - (row->warp == warps);
        pcs_from_one += (row->pc == instructions) - (row->pc == 0);
    }
    EACH(row, table->rows) {
        const int warp = row->warp - (warps_from_zero <= 0);
        const int pc = row->pc - (pcs_from_one > 0);
        const bool is_implied = warps == 1 && row->warp == GPU_NONE;
        row->warp = warp >= 0 && warp < warps ? warp : GPU_NONE;
        row->warp = is_implied ? 0 : row->warp;
        row->pc = pc >= 0 && pc < instructions ? pc : GPU_NONE;
    }
}

bool warp_table_read(Findings *findings, const Source *source, const Launch *launch,
                     WarpTable *table) {
    Reading reading = {.findings = findings, .launch = launch, .out = table};
    if (!table_read(findings, source, &reading.table))
        return false;
    EACH(header, reading.table.rows) {
        const int *cycles = timeline_read(findings->arena, header);
        LongColumns columns;
        if (cycles)
            read_timeline(&reading, header, cycles);
        else if (find_long_columns(findings->arena, header, &columns) &&
                 (columns.warp != NO_COLUMN || launch_warps(launch) == 1))
            read_long_form(&reading, header, &columns);
        else
            continue;
        settle_numbering(launch, table);
        return true;
    }
    findings_error(findings, &CODE_SYNTAX, source_line_place(source, 1), "%s",
                   tr("the table has no heading row; start it with "
                      "`PC;Inst;Warp;Fetch;Decode;Exec;W`, or for a timeline `Warp;1;2;3`"));
    return false;
}
