#include "checker/gpu/trace/match.h"

#include "base/text/strings.h"

#include <stdlib.h>

// How well a row fits an instruction, from best to worst.
typedef enum {
    FIT_EXACT,
    // It is shortened, and its PC points at another instruction that it fits as well.
    FIT_BUT_FOR_PC,
    FIT_MNEMONIC,
    FIT_NONE,
    // It names another instruction of the program.
    FIT_ANOTHER,
} Fit;

typedef struct {
    const WarpRow *row;
    // For each PC.
    uint8_t *fits;
    bool is_taken;
} Candidate;

typedef LIST(Candidate *) Candidates;

typedef struct {
    Arena *arena;
    const GpuProgram *program;
    Mention *mentions;
    Candidates candidates;
    Matching matching;
} Matcher;

static Candidate *new_candidate(const Matcher *matcher, const WarpRow *row) {
    const int count = matcher->program->instructions.count;
    const Mention written = gpu_mention(matcher->arena, row->row.instruction.text);
    const GpuOpcode opcode = gpu_opcode_spelled(written.mnemonic);
    Candidate *candidate = NEW(matcher->arena, Candidate);
    *candidate = (Candidate){row, NEW_ARRAY(matcher->arena, uint8_t, count), false};
    uint8_t *fits = candidate->fits;
    bool names_one = false;
    for (int pc = 0; pc < count; pc++) {
        if (*written.mnemonic && matcher->program->instructions.items[pc].opcode != opcode)
            fits[pc] = FIT_NONE;
        else if (!text_starts_with(matcher->mentions[pc].operands, written.operands))
            fits[pc] = FIT_MNEMONIC;
        names_one |= fits[pc] == FIT_EXACT;
    }
    const bool is_pinned = row->pc != GPU_NONE && fits[row->pc] == FIT_EXACT;
    for (int pc = 0; pc < count; pc++) {
        if (names_one && fits[pc] != FIT_EXACT)
            fits[pc] = FIT_ANOTHER;
        else if (is_pinned && pc != row->pc)
            fits[pc] = FIT_BUT_FOR_PC;
    }
    return candidate;
}

static Fit fit_of(const Candidate *candidate, const Slot *slot) {
    return (Fit)candidate->fits[slot->issue->executed.step.pc];
}

static void pair(Candidate *candidate, Slot *slot) {
    const Fit fit = fit_of(candidate, slot);
    candidate->is_taken = true;
    slot->written = candidate->row;
    if (candidate->row->warp != slot->issue->warp)
        slot->naming = NAMED_OTHER_WARP;
    else if (fit >= FIT_MNEMONIC)
        slot->naming = fit == FIT_MNEMONIC ? NAMED_LOOSELY : NAMED_OTHER_INSTRUCTION;
}

// A misnamed row costs less than a missing and an extra one together. Nearness in time to the
// simulator's trace only settles ties.
enum { MOST_DISTANCE = 100, GAP_COST = 4 << 16 };

static int pair_cost(const Candidate *candidate, const Slot *slot) {
    static const int costs[] = {0, 9 << 16, 2 << 16, 7 << 16, 9 << 16};
    const int distance = abs(warp_row_cycle(candidate->row) - issue_cycle(slot->issue));
    return costs[fit_of(candidate, slot)] + int_min(distance, MOST_DISTANCE);
}

// Pairs one warp's rows and instructions in order, at the least cost.
static void align(const Matcher *matcher, int warp) {
    Candidates rows = {0};
    EACH(candidate, matcher->candidates)
        if ((*candidate)->row->warp == warp && !(*candidate)->row->row.is_blank)
            PUSH(matcher->arena, rows, *candidate);
    Slot *slots = &matcher->matching.slots.items[matcher->matching.starts[warp]];
    const int count = matcher->matching.starts[warp + 1] - matcher->matching.starts[warp];
    const int width = count + 1;
    // cost[i][j] is that of the rows from i on against the instructions from j on.
    int *cost = NEW_ARRAY(matcher->arena, int, (rows.count + 1) * width);
    for (int i = rows.count; i >= 0; i--) {
        for (int j = count, at = i * width + count; j >= 0; j--, at--) {
            if (i == rows.count || j == count)
                cost[at] = (rows.count - i + count - j) * GAP_COST;
            else
                cost[at] = int_min(cost[at + width + 1] + pair_cost(rows.items[i], &slots[j]),
                                   int_min(cost[at + width], cost[at + 1]) + GAP_COST);
        }
    }
    for (int i = 0, j = 0; i < rows.count && j < count;) {
        const int at = i * width + j;
        if (cost[at] == cost[at + width + 1] + pair_cost(rows.items[i], &slots[j]))
            pair(rows.items[i++], &slots[j++]);
        else if (cost[at] == cost[at + 1] + GAP_COST)
            j++;
        else
            i++;
    }
}

typedef struct {
    bool is_same_warp;
    Fit worst;
    bool is_blank;
} Leniency;

static void pair_leftovers(const Matcher *matcher, Leniency leniency) {
    EACH(item, matcher->candidates) {
        Candidate *candidate = *item;
        if (candidate->is_taken || candidate->row->row.is_blank != leniency.is_blank)
            continue;
        EACH(slot, matcher->matching.slots)
            if (!candidate->is_taken && !slot->written &&
                fit_of(candidate, slot) <= leniency.worst &&
                (!leniency.is_same_warp || candidate->row->warp == slot->issue->warp))
                pair(candidate, slot);
    }
}

static void list_slots(Matcher *matcher, const GpuRun *run) {
    Matching *matching = &matcher->matching;
    matching->warps = launch_warps(run->launch);
    matching->starts = NEW_ARRAY(matcher->arena, int, matching->warps + 1);
    for (int warp = 0; warp < matching->warps; warp++) {
        EACH(issue, run->issues)
            if (issue->warp == warp)
                PUSH(matcher->arena, matching->slots, (Slot){.issue = issue});
        matching->starts[warp + 1] = matching->slots.count;
    }
}

Matching warp_rows_match(Arena *arena, const GpuRun *run, const WarpTable *table) {
    // Rows out of order, a mistyped PC, a mistyped warp, a mistyped instruction, no cycles.
    static const Leniency rounds[] = {{true, FIT_EXACT, false},
                                      {true, FIT_BUT_FOR_PC, false},
                                      {false, FIT_BUT_FOR_PC, false},
                                      {true, FIT_ANOTHER, false},
                                      {true, FIT_EXACT, true}};
    const GpuProgram *program = run->launch->program;
    Matcher matcher = {.arena = arena,
                       .program = program,
                       .mentions = NEW_ARRAY(arena, Mention, program->instructions.count)};
    for (int pc = 0; pc < program->instructions.count; pc++)
        matcher.mentions[pc] = gpu_mention(arena, program->instructions.items[pc].text);
    list_slots(&matcher, run);
    // Rows beyond these can only be extra, which keeps the work in line with the table.
    const int lined_up = int_min(table->rows.count, 3 * run->issues.count + 16);
    for (int i = 0; i < lined_up; i++)
        PUSH(arena, matcher.candidates, new_candidate(&matcher, &table->rows.items[i]));
    for (int warp = 0; warp < matcher.matching.warps; warp++)
        align(&matcher, warp);
    for (int i = 0; i < COUNT_OF(rounds); i++)
        pair_leftovers(&matcher, rounds[i]);
    for (int i = 0; i < table->rows.count; i++)
        if (!table->rows.items[i].row.is_blank &&
            (i >= lined_up || !matcher.candidates.items[i]->is_taken))
            PUSH(arena, matcher.matching.extra, &table->rows.items[i]);
    return matcher.matching;
}
