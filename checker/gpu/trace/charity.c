#include "checker/gpu/trace/charity.h"

typedef struct {
    const Script *script;
    int count;
    Taken *taken;
    // Under `taken`, and under the latest trial.
    Verdict *verdicts;
    Verdict *trial;
    int mistakes;
    int replays_left;
} Search;

static const Slot *slot_at(const Search *search, int index) {
    return &search->script->matching->slots.items[index];
}

static bool has_fetch(const Slot *slot) {
    return slot->written && warp_row_cycle(slot->written) > 0;
}

static bool is_right(const Search *search, const Verdict *verdicts, int index) {
    const Slot *slot = slot_at(search, index);
    return search->taken[index] == TAKEN_AS_WRITTEN && verdict_is_clean(&verdicts[index]) &&
           slot->naming <= NAMED_LOOSELY && !slot->written->row.is_unreadable;
}

// Replays `taken`, and keeps its verdicts if they are the best so far.
static bool improves(Search *search) {
    search->replays_left--;
    script_replay(search->script, search->taken, search->trial);
    int mistakes = 0;
    for (int i = 0; i < search->count; i++)
        mistakes += !is_right(search, search->trial, i);
    if (mistakes >= search->mistakes)
        return false;
    Verdict *spare = search->verdicts;
    search->verdicts = search->trial;
    search->trial = spare;
    search->mistakes = mistakes;
    return true;
}

static void take_unwritten(Search *search, Taken taken) {
    for (int i = 0; i < search->count; i++)
        if (!has_fetch(slot_at(search, i)))
            search->taken[i] = taken;
}

static void reconsider(Search *search, int index) {
    Taken best = search->taken[index];
    const Taken first = has_fetch(slot_at(search, index)) ? TAKEN_AS_WRITTEN : TAKEN_AS_MEANT;
    for (Taken taken = first; taken < TAKEN_COUNT && search->replays_left > 0; taken++) {
        const bool changes_nothing =
            taken == TAKEN_MENDED && search->verdicts[index].wrong_stage == STAGE_COUNT;
        search->taken[index] = taken;
        if (taken != best && !changes_nothing && improves(search))
            best = taken;
    }
    search->taken[index] = best;
}

// The wrong rows are tried first, so that of two equal accounts the one that blames them stands.
static void climb(Search *search) {
    for (int before = INT32_MAX; search->mistakes < before;) {
        before = search->mistakes;
        for (int tries_right = 0; tries_right < 2; tries_right++)
            for (int i = 0; i < search->count && search->mistakes > 1; i++)
                if (is_right(search, search->verdicts, i) == tries_right)
                    reconsider(search, i);
    }
}

// One misplaced row can upset many, and blaming some of those first would hide it.
static void try_single_slips(Search *search) {
    int best = GPU_NONE;
    for (int i = 0; i < search->count && search->mistakes > 1 && search->replays_left > 0; i++) {
        if (search->taken[i] != TAKEN_AS_WRITTEN || is_right(search, search->verdicts, i))
            continue;
        search->taken[i] = TAKEN_AS_MEANT;
        best = improves(search) ? i : best;
        search->taken[i] = TAKEN_AS_WRITTEN;
    }
    if (best != GPU_NONE)
        search->taken[best] = TAKEN_AS_MEANT;
}

static Account give_account(Arena *arena, Search *search) {
    const Account account = {NEW_ARRAY(arena, bool, search->count), search->verdicts};
    for (int i = 0; i < search->count; i++) {
        const Taken taken = search->taken[i];
        account.is_right[i] = is_right(search, search->verdicts, i);
        if (taken == TAKEN_AS_WRITTEN || !has_fetch(slot_at(search, i)))
            continue;
        search->taken[i] = TAKEN_AS_WRITTEN;
        script_replay(search->script, search->taken, search->trial);
        account.verdicts[i] = search->trial[i];
        search->taken[i] = taken;
    }
    return account;
}

Account most_charitable_account(Arena *arena, const Script *script) {
    // Counted in rows times warps. No table that fits on a few pages comes near it.
    enum { MOST_WORK = 10 * 1000 * 1000 };
    const int count = script->matching->slots.count;
    Search search = {.script = script,
                     .count = count,
                     .taken = NEW_ARRAY(arena, Taken, count),
                     .verdicts = NEW_ARRAY(arena, Verdict, count),
                     .trial = NEW_ARRAY(arena, Verdict, count),
                     .mistakes = INT32_MAX,
                     .replays_left = MOST_WORK / count / (script->matching->warps + 8)};
    take_unwritten(&search, TAKEN_AS_ABSENT);
    improves(&search);
    take_unwritten(&search, TAKEN_AS_MEANT);
    if (search.mistakes == 0 || !improves(&search))
        take_unwritten(&search, TAKEN_AS_ABSENT);
    try_single_slips(&search);
    climb(&search);
    return give_account(arena, &search);
}
