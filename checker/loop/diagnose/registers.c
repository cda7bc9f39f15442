#include "checker/loop/diagnose/registers.h"

#include "base/text/strings.h"

enum { SHOWN_PASSES = 3, MOST_SHOWN_REGISTERS = 40 };

typedef struct {
    Arena *arena;
    const Sketch *sketch;
    Store store;
    // What each register holds, in words.
    const char **texts;
} Tracking;

static const char *describe(const Tracking *tracking, Residue value) {
    const char *text = reference_describe(tracking->sketch->reference, value, NULL, 0);
    return text ? arena_string(tracking->arena, text) : NULL;
}

static const char *source_text(const Tracking *tracking, const Operation *operation, int source) {
    const int reg = operation->registers[source];
    if (!reg)
        return fraction_text(tracking->arena, *operation->numbers[source]);
    const char *text = tracking->texts[reg] ? tracking->texts[reg]
                                            : describe(tracking, tracking->store.registers[reg]);
    return text && strpbrk(text, "+-*/ ") ? arena_printf(tracking->arena, "(%s)", text) : text;
}

// A value that the kernel never has is told by the operation that made it.
static void track(Tracking *tracking, const Operation *operation, int shift) {
    enum { LONGEST_TEXT = 48 };
    const char *made =
        operation->opcode == OP_MOVE ? tracking->texts[operation->registers[0]] : NULL;
    if (OPCODES[operation->opcode].sources == 2) {
        const char *left = source_text(tracking, operation, 0);
        const char *right = source_text(tracking, operation, 1);
        if (left && right && strlen(left) + strlen(right) < LONGEST_TEXT)
            made = arena_printf(tracking->arena, "%s%s%s", left, OPCODES[operation->opcode].symbol,
                                right);
    }
    const char *known =
        describe(tracking, store_run(&tracking->store, tracking->sketch, operation, shift, 0));
    if (operation->destination)
        tracking->texts[operation->destination] = known ? known : made;
}

// Returns whether any register holds something else than is needed.
static bool add_rows(Grid *grid, const Tracking *tracking, LoopBody *repaired, int pass) {
    const Program *program = tracking->sketch->routine->program;
    const char *when =
        pass < 0 ? tr("prologue") : arena_printf(grid->arena, tr("pass %d"), pass + 1);
    const int *leads = body_leads(repaired);
    body_look_at(repaired, pass, 0);
    bool has_wrong = false;
    for (int index = repaired->operations.count - 1, shown = 0;
         index >= 0 && shown < MOST_SHOWN_REGISTERS; index--) {
        const int reg = repaired->operations.items[index].destination;
        // Before its first iteration, nothing is needed of a register.
        if (!reg || reg >= program->registers.count || program->registers.items[reg].is_temporary ||
            leads[index] == INT32_MAX || leads[index] + pass * body_unroll(repaired) < 0)
            continue;
        const Residue held = tracking->store.registers[reg];
        const Residue needed = body_value(repaired, index, pass);
        const char *held_text = tracking->texts[reg] ? tracking->texts[reg] : tr("another value");
        const char *needed_text = held == needed ? held_text : describe(tracking, needed);
        grid_add_texts(grid, NAMES(shown++ ? "" : when, register_name(program, reg),
                                   held == UNSET ? tr("nothing") : held_text,
                                   needed_text ? needed_text : tr("another value")));
        LAST(grid->rows)[2].mark = held == needed ? MARK_NONE : MARK_WRONG;
        has_wrong |= held != needed;
    }
    return has_wrong;
}

void registers_explain(Document *document, const Sketch *sketch, LoopBody *repaired) {
    Arena *arena = document->arena;
    Tracking tracking = {arena, sketch, store_new(arena, sketch),
                         NEW_ARRAY(arena, const char *, sketch->registers)};
    Grid *grid =
        grid_with_headings(arena, NAMES(tr("After"), tr("Register"), tr("Holds"), tr("Needed")));
    grid->caption = arena_printf(arena, tr("What your registers hold, with %d iterations:"),
                                 sketch->reference->iterations);
    EACH(operation, sketch->prologue)
        track(&tracking, operation, 0);
    int wrong_passes = add_rows(grid, &tracking, repaired, -1);
    const int passes = int_min(sketch->end_pass, sketch->reference->iterations);
    for (int pass = 0; pass < passes && wrong_passes < SHOWN_PASSES; pass++) {
        // While all is well, only the latest pass is kept: it is what the next part starts from.
        const int kept = grid->rows.count;
        EACH(operation, sketch->body)
            track(&tracking, operation, pass * sketch->stride);
        const bool is_wrong = add_rows(grid, &tracking, repaired, pass);
        if (!wrong_passes && !is_wrong) {
            memmove((void *)(grid->rows.items + 1), (void *)(grid->rows.items + kept),
                    (size_t)(grid->rows.count - kept) * sizeof *grid->rows.items);
            grid->rows.count -= kept - 1;
        }
        wrong_passes += is_wrong || wrong_passes;
    }
    document_grid(document, grid);
}
