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

static Row body_row(const Reading *reading, int index, int instruction_column) {
    const Row *row = &reading->table->rows.items[index];
    if (reading->table->separator != ',' || instruction_column == NO_COLUMN)
        return *row;
    return row_rejoin_instruction(reading->findings->arena, row, instruction_column,
                                  reading->expected, reading->count);
}

// With no heading to name it, the instruction stands just before the cycles.
static int instruction_column(Arena *arena, const Row *header, int first_cycle_column) {
    const int named = instruction_column_find(arena, header);
    return named != NO_COLUMN ? named : first_cycle_column - 1;
}

// The four stages may be repeated to the right, for the loop's next pass.
static void read_long_form(const Reading *reading, const Row *header, StageColumns columns) {
    enum { MOST_PASSES = 16 };
    Arena *arena = reading->findings->arena;
    int leftmost = columns.at[0];
    for (int stage = 1; stage < STAGE_WRITE; stage++)
        leftmost = int_min(leftmost, columns.at[stage]);
    const int named = instruction_column(arena, header, leftmost);
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        for (int i = reading->first_row; i < reading->table->rows.count; i++) {
            const Row row = body_row(reading, i, named);
            StageColumns repeated;
            if (stage_columns_find(arena, &row, 0, &repeated))
                continue;
            const WrittenRow written = written_row_read(reading->findings, &row, named, &columns);
            if (!written.is_blank || pass == 0)
                PUSH(arena, *reading->rows, written);
        }
        int next = 0;
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            next = int_max(next, columns.at[stage] + 1);
        if (!stage_columns_find(arena, header, next, &columns))
            return;
    }
}

// STAGE_COUNT for a stall mark, which prolongs the stage before it; -1 for anything unknown.
static int grid_stage(Arena *arena, const char *text) {
    static const char *const letters[] = {"f if", "d id", "e ex a m l i x", "w wb", "s stall"};
    char *name = text_fold(arena, text);
    name[strcspn(name, "0123456789")] = '\0';
    for (int stage = 0; stage < COUNT_OF(letters); stage++)
        if (text_is_one_of(name, letters[stage]))
            return stage;
    return strspn(text, "-*.") == strlen(text) ? STAGE_COUNT : -1;
}

static WrittenRow read_grid_row(Findings *findings, const Row *row, int named, int first_column) {
    WrittenRow written = {.place = row->place, .instruction = row_cell(row, named)};
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        written.cells[stage] = row->place;
    int current = -1;
    for (int column = first_column; column < row->cells.count && !written.is_unreadable; column++) {
        const Cell cell = row->cells.items[column];
        const int cycle = column - first_column + 1;
        int stage = *cell.text ? grid_stage(findings->arena, cell.text) : STAGE_COUNT;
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
    int first_column = 0;
    while (!cycles[first_column])
        first_column++;
    const int named = instruction_column(arena, header, first_column);
    for (int i = reading->first_row; i < reading->table->rows.count; i++) {
        const Row row = body_row(reading, i, named);
        PUSH(arena, *reading->rows, read_grid_row(reading->findings, &row, named, first_column));
    }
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
