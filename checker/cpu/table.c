#include "checker/cpu/table.h"

#include "base/text/strings.h"

typedef struct {
    Findings *findings;
    const Table *table;
    // The rows below the headings.
    int first_row;
    const Mention *expected;
    int count;
    WrittenRows *rows;
} Reading;

typedef LIST(Row) RowList;

// The rows below the headings, without remarks and repeated headings. They take the table's place.
static RowList body_rows(const Reading *reading, int instruction_column, bool is_long_form) {
    Arena *arena = reading->findings->arena;
    const Table *table = reading->table;
    RowList body = {.items = table->rows.items + reading->first_row};
    for (int i = reading->first_row; i < table->rows.count; i++) {
        Row row = table->rows.items[i];
        StageColumns repeated;
        if (row_is_remark(&row) || (is_long_form && stage_columns_find(arena, &row, 0, &repeated)))
            continue;
        if (table->separator == ',' && instruction_column != NO_COLUMN)
            row = row_rejoin_instruction(arena, &row, instruction_column, reading->expected,
                                         reading->count);
        body.items[body.count++] = row;
    }
    // Room is made once: a file of very short lines has many rows, and a list that grows wastes.
    reading->rows->capacity = body.count;
    reading->rows->items = NEW_ARRAY(arena, WrittenRow, body.count);
    return body;
}

// With no heading to name it, the instruction stands just before the cycles.
static int instruction_column(Arena *arena, const Row *header, int first_cycle_column) {
    const int named = instruction_column_find(arena, header);
    return named != NO_COLUMN ? named : first_cycle_column - 1;
}

// One set of the four stages. It may be repeated to the right, for the loop's next pass.
typedef struct {
    StageColumns stages;
    int instruction;
    bool is_first;
} Pass;

static void read_pass(const Reading *reading, RowList body, const Pass *pass) {
    EACH(row, body) {
        const WrittenRow written =
            written_row_read(reading->findings, row, pass->instruction, &pass->stages);
        if (!written.is_blank || pass->is_first)
            PUSH(reading->findings->arena, *reading->rows, written);
    }
}

static void read_long_form(const Reading *reading, const Row *header, StageColumns columns) {
    enum { MOST_PASSES = 16 };
    Arena *arena = reading->findings->arena;
    int leftmost = columns.at[0];
    for (int stage = 1; stage < STAGE_WRITE; stage++)
        leftmost = int_min(leftmost, columns.at[stage]);
    Pass pass = {columns, instruction_column(arena, header, leftmost), true};
    const RowList body = body_rows(reading, pass.instruction, true);
    for (int done = 0; done < MOST_PASSES; done++) {
        read_pass(reading, body, &pass);
        int next = 0;
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            next = int_max(next, pass.stages.at[stage] + 1);
        if (!stage_columns_find(arena, header, next, &pass.stages))
            return;
        pass.is_first = false;
        const int own = row_find_column(arena, header, INSTRUCTION_HEADINGS, next);
        if (own != NO_COLUMN && own < pass.stages.at[STAGE_FETCH])
            pass.instruction = own;
    }
}

// STAGE_COUNT for a stall mark, which prolongs the stage before it; -1 for anything unknown.
static int grid_stage(const char *text) {
    static const char *const letters[] = {"f if", "d id", "e ex a m l i x", "w wb", "s stall"};
    const Word name = word_fold(text, strcspn(text, "0123456789"));
    for (int stage = 0; stage < COUNT_OF(letters); stage++)
        if (text_is_one_of(name.text, letters[stage]))
            return stage;
    return strspn(text, "-*.") == strlen(text) ? STAGE_COUNT : -1;
}

// pandas writes an empty cell as `NaN`.
static Cell grid_cell(const Row *row, int column) {
    Cell cell = row->cells.items[column];
    cell.text = text_equals_ignoring_case(cell.text, "nan") ? "" : cell.text;
    return cell;
}

// The cycles are the columns in `columns`.
static WrittenRow read_grid_row(Findings *findings, const Row *row, int named, Range columns) {
    WrittenRow written = {.place = row->place, .instruction = row_cell(row, named)};
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        written.cells[stage] = row->place;
    int current = -1;
    const int last = int_min(columns.most, row->cells.count - 1);
    for (int column = columns.least; column <= last && !written.is_unreadable; column++) {
        const Cell cell = grid_cell(row, column);
        const int cycle = column - columns.least + 1;
        int stage = *cell.text ? grid_stage(cell.text) : STAGE_COUNT;
        const bool prolongs = *cell.text && current >= 0 && current <= STAGE_DECODE;
        if (stage == STAGE_COUNT && !prolongs)
            continue;
        stage = stage == STAGE_COUNT ? current : stage;
        if (stage < int_max(0, current) ||
            (stage == current && written.stages.at[stage].most != cycle - 1)) {
            findings_error(findings, &CODE_SYNTAX, cell.place, "%s",
                           tr("expected the letters F, D, E and W, in that order and with no gap"));
            written.is_unreadable = true;
        } else if (stage == current) {
            written.stages.at[stage].most = cycle;
            written.cells[stage] = place_through(written.cells[stage], cell.place);
        } else {
            written.stages.at[stage] = (Range){cycle, cycle};
            written.cells[stage] = cell.place;
            current = stage;
        }
    }
    written.is_blank = current < 0 && !written.is_unreadable;
    return written;
}

static void read_grid_form(const Reading *reading, const Row *header, const int *cycles) {
    Arena *arena = reading->findings->arena;
    Range columns = {0, 0};
    while (!cycles[columns.least])
        columns.least++;
    // A row may run on past the last number, unless a column of remarks stands there.
    for (columns.most = columns.least; columns.most < header->cells.count; columns.most++)
        if (!cycles[columns.most] && *header->cells.items[columns.most].text)
            break;
    columns.most = columns.most < header->cells.count ? columns.most - 1 : INT32_MAX;
    const int named = instruction_column(arena, header, columns.least);
    const RowList body = body_rows(reading, named, false);
    EACH(row, body)
        PUSH(arena, *reading->rows, read_grid_row(reading->findings, row, named, columns));
}

bool cpu_table_read(Findings *findings, const Source *source, const Mention *expected, int count,
                    WrittenRows *rows) {
    Table table;
    if (!table_read(findings, source, &table))
        return false;
    Reading reading = {findings, &table, 0, expected, count, rows};
    EACH(header, table.rows) {
        reading.first_row++;
        const int *cycles = timeline_read(findings->arena, header);
        StageColumns columns;
        if (cycles)
            read_grid_form(&reading, header, cycles);
        else if (stage_columns_find(findings->arena, header, 0, &columns))
            read_long_form(&reading, header, columns);
        else
            continue;
        return true;
    }
    findings_error(findings, &CODE_SYNTAX, source_line_place(source, 1), "%s",
                   tr("the table has no heading row; start it with `Inst;F;D;E;W`"));
    return false;
}

// A misnamed row costs less than a missing and an extra one together. A row with no cycles is a
// remark or a line of the template, so leaving it out is nearly free.
enum { GAP_COST = 4, BLANK_GAP_COST = 1 };
static const int PAIR_COSTS[] = {[LIKENESS_NONE] = 7, [LIKENESS_MNEMONIC] = 2, [LIKENESS_SAME] = 0};

static int gap_cost(const WrittenRow *row) {
    return row->is_blank ? BLANK_GAP_COST : GAP_COST;
}

static int pair_cost(const WrittenRow *row, Likeness likeness) {
    return row->is_blank && likeness == LIKENESS_NONE ? 2 * GAP_COST : PAIR_COSTS[likeness];
}

RowPairs cpu_table_align(Arena *arena, WrittenRows rows, const Mention *expected, int count) {
    // Rows beyond these can only be extra, which keeps the work in line with the table.
    const int lined_up = int_min(rows.count, 3 * count + 16);
    const int width = count + 1;
    // cost[i][j] is the least cost of the rows from i on against the instructions from j on.
    int *cost = NEW_ARRAY(arena, int, (lined_up + 1) * width);
    Likeness *likeness = NEW_ARRAY(arena, Likeness, (lined_up + 1) * width);
    for (int j = 0; j < count; j++)
        cost[lined_up * width + j] = (count - j) * GAP_COST;
    for (int i = lined_up - 1; i >= 0; i--) {
        const WrittenRow *row = &rows.items[i];
        const Mention written = mention_parse(arena, row->instruction.text);
        cost[i * width + count] = cost[(i + 1) * width + count] + gap_cost(row);
        for (int at = i * width + count - 1; at >= i * width; at--) {
            likeness[at] = mention_likeness(written, expected[at - i * width]);
            cost[at] = int_min(cost[at + width + 1] + pair_cost(row, likeness[at]),
                               int_min(cost[at + width] + gap_cost(row), cost[at + 1] + GAP_COST));
        }
    }
    RowPairs pairs = {0};
    for (int i = 0, j = 0; i < rows.count || j < count;) {
        const int at = i * width + j;
        if (i < lined_up && j < count &&
            cost[at] == cost[at + width + 1] + pair_cost(&rows.items[i], likeness[at]))
            PUSH(arena, pairs, (RowPair){&rows.items[i++], j++, likeness[at]});
        else if (j < count && (i >= lined_up || cost[at] == cost[at + 1] + GAP_COST))
            PUSH(arena, pairs, (RowPair){NULL, j++, LIKENESS_NONE});
        else
            PUSH(arena, pairs, (RowPair){&rows.items[i++], -1, LIKENESS_NONE});
    }
    return pairs;
}
