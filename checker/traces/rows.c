#include "checker/traces/rows.h"

#include "base/numbers/fraction.h"
#include "base/text/strings.h"
#include "checker/traces/cycles.h"

#include <stdlib.h>

static const char *const STAGE_HEADINGS[STAGE_COUNT] = {
    "f fetch if busca",
    "d decode id dec decod decodificacao decodifica",
    "e exec ex execute execution execucao executa",
    "w wb write writeback escrita escreve",
};

// pandas numbers a repeated heading: `F.1`.
static int find_stage(Arena *arena, const Row *header, Stage stage, int start) {
    for (int column = start; column < header->cells.count; column++) {
        const char *text = header->cells.items[column].text;
        if (!*text)
            continue;
        char *name = text_fold(arena, arena_text(arena, text, strcspn(text, "(")));
        name[strcspn(name, "0123456789")] = '\0';
        if (text_is_one_of(name, STAGE_HEADINGS[stage]))
            return column;
    }
    return NO_COLUMN;
}

bool stage_columns_find(Arena *arena, const Row *header, int start, StageColumns *columns) {
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        columns->at[stage] = find_stage(arena, header, (Stage)stage, start);
        if (columns->at[stage] == NO_COLUMN && stage != STAGE_WRITE)
            return false;
    }
    return true;
}

int instruction_column_find(Arena *arena, const Row *header) {
    return row_find_column(
        arena, header, "inst instr instruction instructions instrucao instrucoes codigo code", 0);
}

typedef struct {
    Readings readings[STAGE_COUNT];
    Stages trial;
    Stages best;
    int64_t best_cost;
} Settling;

// A break between two stages outweighs its size, which outweighs a less plain reading.
static void settle(Settling *settling, int stage, int previous_end, int64_t cost) {
    enum { BREAK_COST = 100000, MOST_GAP = 1000, GAP_COST = 16 };
    if (cost >= settling->best_cost)
        return;
    if (stage == STAGE_COUNT) {
        settling->best = settling->trial;
        settling->best_cost = cost;
        return;
    }
    const Readings *readings = &settling->readings[stage];
    for (int i = 0; i < readings->count; i++) {
        const Range cycles = readings->options[i];
        const bool is_none = cycles_are_none(cycles);
        const int gap = is_none || !previous_end ? 0 : abs(cycles.least - previous_end - 1);
        settling->trial.at[stage] = cycles;
        settle(settling, stage + 1, is_none ? previous_end : cycles.most,
               cost + i + (gap ? BREAK_COST + GAP_COST * int_min(gap, MOST_GAP) : 0));
    }
}

WrittenRow written_row_read(Findings *findings, const Row *row, int instruction_column,
                            const StageColumns *columns) {
    Arena *arena = findings->arena;
    WrittenRow written = {.place = row->place, .instruction = row_cell(row, instruction_column)};
    Settling settling = {.best_cost = INT64_MAX};
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        const Cell cell = row_cell(row, columns->at[stage]);
        written.cells[stage] = cell.place;
        settling.readings[stage] = cycles_read(arena, cell.text);
        if (settling.readings[stage].count)
            continue;
        if (!written.is_unreadable)
            findings_error(findings, &CODE_SYNTAX, cell.place,
                           tr("`%s` is not a cycle from 1 up, or a range such as `3-5`"),
                           text_excerpt(arena, cell.text));
        written.is_unreadable = true;
        settling.readings[stage] = (Readings){.count = 1};
    }
    settle(&settling, 0, 0, 0);
    written.stages = settling.best;
    written.is_blank = !written.is_unreadable && stages_last_cycle(&written.stages) == 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        if (settling.readings[stage].was_date)
            findings_note(findings, &CODE_READ_AS, written.cells[stage],
                          tr("a spreadsheet made a date of this cell; it is read as %s"),
                          cycles_text(arena, written.stages.at[stage]));
    return written;
}

// The number in `3`, `3.0` or `c3`; -1 if there is none.
static int heading_number(const char *text) {
    text += to_lower(*text) == 'c' || to_lower(*text) == 't';
    const Fraction number = fraction_parse(text);
    const bool fits =
        number.denominator == 1 && number.numerator >= 0 && number.numerator < MOST_CYCLE;
    return fits ? (int)number.numerator : -1;
}

const int *timeline_read(Arena *arena, const Row *header) {
    int first = 0;
    while (first < header->cells.count && heading_number(header->cells.items[first].text) < 0)
        first++;
    if (header->cells.count - first < 3 || heading_number(header->cells.items[first].text) != 1)
        return NULL;
    int *cycles = NEW_ARRAY(arena, int, header->cells.count);
    for (int column = first; column < header->cells.count; column++) {
        const int cycle = column - first + 1;
        const char *text = header->cells.items[column].text;
        // pandas numbers a repeated heading: the second `1` is `1.1`.
        const int number = heading_number(arena_text(arena, text, strcspn(text, ".")));
        if (number != cycle && number != cycle % 10 && number != cycle % 100)
            return NULL;
        cycles[column] = cycle;
    }
    return cycles;
}
