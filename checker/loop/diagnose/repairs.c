// Most slips show as an operation whose inputs are values of the kernel and whose result is none.
// The search mends one such place after another. Code that regroups the arithmetic has values of
// its own, so if that fails, every single edit is tried.
#include "checker/loop/diagnose/repairs.h"

#include <stdlib.h>

// Work is counted in values, so that the diagnosis is the same on every machine.
enum { MOST_REPAIRS = 24, MOST_MISTAKES = 2, GUIDED_WORK = 150000, EXHAUSTIVE_WORK = 600000 };

static const Causes WIDESPREAD = CAUSES_OF(CAUSE_BALANCE) | CAUSES_OF(CAUSE_RENAME);

typedef struct {
    LoopBody *body;
    const Editor *editor;
    Repairs repairs;
    Edits path;
    Causes causes;
    int most_mistakes;
    int64_t work_limit;
} Search;

static bool can_go_on(const Search *search) {
    return *search->body->work < search->work_limit && search->repairs.count < MOST_REPAIRS;
}

static int count_mistakes(Edits path, Causes *causes) {
    int mistakes = 0;
    *causes = 0;
    EACH(edit, path) {
        mistakes += !(*causes & CAUSES_OF(edit->cause) & WIDESPREAD);
        *causes |= CAUSES_OF(edit->cause);
    }
    return mistakes;
}

static void push_edit(Search *search, const Edit *edit) {
    PUSH(search->editor->arena, search->path, *edit);
    edit_apply(&search->body->operations, edit);
    if (edit->type == EDIT_STRIDE)
        search->body->stride = edit->target;
    body_wire(search->body);
}

// The body is left unwired; the next push wires it.
static void pop_edit(Search *search) {
    const Edit *edit = &search->path.items[--search->path.count];
    edit_undo(&search->body->operations, edit);
    if (edit->type == EDIT_STRIDE)
        search->body->stride = search->body->sketch->stride;
}

static bool record_if_right(Search *search) {
    if (!body_is_right(search->body))
        return false;
    Arena *arena = search->editor->arena;
    const Operations operations = search->body->operations;
    Repair repair = {.edits = {COPY_ARRAY(arena, search->path.items, search->path.count),
                               search->path.count, search->path.count},
                     .operations = {COPY_ARRAY(arena, operations.items, operations.count),
                                    operations.count, operations.count},
                     .stride = search->body->stride};
    repair.mistakes = count_mistakes(search->path, &repair.causes);
    PUSH(arena, search->repairs, repair);
    return true;
}

static void try_each(Search *search, Edits *edits) {
    for (int i = 0; i < edits->count && can_go_on(search); i++) {
        push_edit(search, &edits->items[i]);
        record_if_right(search);
        pop_edit(search);
    }
    edits->count = 0;
}

static bool is_kernel_value(const LoopBody *body, Residue value) {
    return value <= 1 || reference_label(body->sketch->reference, value);
}

// A sum's own value depends on which iteration it is at, so only the whole check can judge it.
static bool is_in_trouble(LoopBody *body, int index) {
    body_look_at(body, body->middle, 0);
    if (body->anchors[index].scalar >= 0)
        return !body_is_right(body);
    if (body->operations.items[index].opcode == OP_STORE)
        return body_store_is_final(body, index) && !body_store_is_right(body, index, body->middle);
    return !is_kernel_value(body, body_own_value(body, index, body->middle));
}

// The operations in trouble, those whose inputs are sound first.
static IntList find_troubles(Search *search) {
    LoopBody *body = search->body;
    IntList troubles[2] = {{0}};
    body_look_at(body, body->middle, 0);
    for (int index = 0; index < body->operations.count; index++) {
        const Opcode opcode = body->operations.items[index].opcode;
        const bool is_result = opcode == OP_STORE || body->anchors[index].scalar >= 0;
        if (opcode == OP_LOAD || opcode == OP_MOVE ||
            (!is_result && is_kernel_value(body, body_own_value(body, index, body->middle))))
            continue;
        bool is_echo = is_result;
        for (int i = 0; i < OPCODES[opcode].sources; i++)
            is_echo |= body->links[index][i].writer != NO_WRITER &&
                       !is_kernel_value(body, body_input(body, index, i, body->middle));
        PUSH(search->editor->arena, troubles[is_echo], body->operations.items[index].id);
    }
    EACH(id, troubles[1])
        PUSH(search->editor->arena, troubles[0], *id);
    return troubles[0];
}

static int index_of(const LoopBody *body, int id) {
    int index = 0;
    while (body->operations.items[index].id != id)
        index++;
    return index;
}

// The operation itself, the moves that feed it, and every load, since any may bring the wrong
// element.
static void suggest_near(const LoopBody *body, const Editor *editor, int index, Causes causes,
                         Edits *edits) {
    editor_suggest(editor, body->operations, index, causes & ~CAUSES_OF(CAUSE_DESTINATION), edits);
    for (int i = 0; i < MOST_SOURCES; i++) {
        int writer = body->links[index][i].writer;
        for (int hops = 0; writer != NO_WRITER &&
                           body->operations.items[writer].opcode == OP_MOVE && hops < editor->reach;
             hops++) {
            editor_suggest(editor, body->operations, writer,
                           causes & (CAUSES_OF(CAUSE_RENAME) | CAUSES_OF(CAUSE_OPERAND) |
                                     CAUSES_OF(CAUSE_ORDER)),
                           edits);
            writer = body->links[writer][0].writer;
        }
    }
    for (int load = 0; load < body->operations.count; load++)
        if (body->operations.items[load].opcode == OP_LOAD)
            editor_suggest(editor, body->operations, load, causes & CAUSES_OF(CAUSE_OFFSET), edits);
}

static void search_guided(Search *search);

// Returns whether any edit got the operation out of trouble.
static bool mend(Search *search, int id) {
    Arena *scratch = arena_new();
    Editor editor = *search->editor;
    editor.arena = scratch;
    Edits edits = {0};
    suggest_near(search->body, &editor, index_of(search->body, id), search->causes, &edits);
    bool is_mended = false;
    for (int i = 0; i < edits.count && can_go_on(search); i++) {
        push_edit(search, &edits.items[i]);
        Causes causes;
        if (count_mistakes(search->path, &causes) <= search->most_mistakes &&
            !is_in_trouble(search->body, index_of(search->body, id))) {
            is_mended = true;
            search_guided(search);
        }
        pop_edit(search);
    }
    arena_free(scratch);
    body_wire(search->body);
    return is_mended;
}

static void search_guided(Search *search) {
    Causes used;
    const bool is_full = count_mistakes(search->path, &used) == search->most_mistakes;
    const Causes allowed = search->causes;
    if ((search->path.count && record_if_right(search)) ||
        search->path.count >= 2 * search->body->operations.count)
        return;
    search->causes &= is_full ? used & WIDESPREAD : ALL_CAUSES;
    const IntList troubles = search->causes ? find_troubles(search) : (IntList){0};
    EACH(id, troubles)
        if (!can_go_on(search) ||
            (is_in_trouble(search->body, index_of(search->body, *id)) && mend(search, *id)))
            break;
    search->causes = allowed;
}

static void run_guided(Search *search, Causes causes, int most_mistakes) {
    search->causes = causes;
    search->most_mistakes = most_mistakes;
    search->work_limit = *search->body->work + GUIDED_WORK;
    body_wire(search->body);
    search_guided(search);
}

static void run_exhaustive(Search *search, Causes causes) {
    Edits edits = {0};
    search->work_limit = *search->body->work + EXHAUSTIVE_WORK;
    for (int index = 0; index < search->body->operations.count; index++) {
        editor_suggest(search->editor, search->body->operations, index, causes, &edits);
        try_each(search, &edits);
    }
}

// The whole body front to back, and a loop that steps by the wrong amount.
static void run_wholesale(Search *search) {
    const LoopBody *body = search->body;
    const int step = body->sketch->reference->problem->kernel->step;
    Edits edits = {0};
    PUSH(search->editor->arena, edits,
         (Edit){.type = EDIT_REVERSE, .cause = CAUSE_ORDER, .before = body->operations.items[0]});
    for (int stride = step; stride <= 4 * step; stride += step)
        if (stride != body->stride)
            PUSH(search->editor->arena, edits,
                 (Edit){.type = EDIT_STRIDE, .cause = CAUSE_STRIDE, .target = stride});
    try_each(search, &edits);
}

static void try_insertion(Search *search, Operation operation) {
    const LoopBody *body = search->body;
    const bool is_access = opcode_accesses_memory(operation.opcode);
    const int start = body->sketch->reference->problem->kernel->start;
    Edits edits = {0};
    operation.id = body->operations.count + 1;
    for (int offset = is_access ? -2 : 0;
         offset <= (is_access ? search->editor->reach * abs(body->stride) : 0); offset++) {
        operation.element = start + offset;
        for (int index = 0; index <= body->operations.count; index++)
            PUSH(search->editor->arena, edits,
                 (Edit){.type = EDIT_INSERT,
                        .cause = operation.opcode == OP_MOVE ? CAUSE_BALANCE : CAUSE_OMISSION,
                        .index = index,
                        .after = operation});
        const int before = search->repairs.count;
        try_each(search, &edits);
        // One place for each offset is enough.
        search->repairs.count = int_min(search->repairs.count, before + 1);
    }
}

// A line that is in the prologue or epilogue, and that the body lacks.
static void run_omissions(Search *search) {
    const Sketch *sketch = search->body->sketch;
    Arena *arena = search->editor->arena;
    bool *is_written = NEW_ARRAY(arena, bool, sketch->registers);
    bool *is_stored = NEW_ARRAY(arena, bool, sketch->registers);
    EACH(operation, search->body->operations)
        (operation->opcode == OP_STORE
             ? is_stored
             : is_written)[operation->opcode == OP_STORE ? operation->registers[0]
                                                         : operation->destination] = true;
    search->work_limit = *search->body->work + EXHAUSTIVE_WORK;
    for (int part = 0; part < 2; part++) {
        EACH(operation, part ? sketch->epilogue : sketch->prologue) {
            bool *is_there = operation->opcode == OP_STORE ? &is_stored[operation->registers[0]]
                                                           : &is_written[operation->destination];
            if (!*is_there)
                try_insertion(search, *operation);
            *is_there = true;
        }
    }
}

Repairs repairs_find(LoopBody *body, const Editor *editor) {
    Search search = {.body = body, .editor = editor};
    const bool is_right = body_is_right(body);
    run_exhaustive(&search, CAUSES_OF(CAUSE_OFFSET) | CAUSES_OF(CAUSE_ORDER));
    run_wholesale(&search);
    if (!is_right) {
        run_guided(&search, CAUSES_OF(CAUSE_BALANCE), 1);
        run_guided(&search, CAUSES_OF(CAUSE_RENAME), 1);
        run_guided(&search, CAUSES_OF(CAUSE_OPERATOR) | CAUSES_OF(CAUSE_OPERAND), 1);
        run_omissions(&search);
    }
    if (!is_right && !search.repairs.count)
        run_exhaustive(&search, WIDESPREAD | CAUSES_OF(CAUSE_OPERATOR));
    if (!is_right && !search.repairs.count)
        run_guided(&search, ALL_CAUSES, MOST_MISTAKES);
    bool has_single = false;
    EACH(repair, search.repairs)
        has_single |= repair->mistakes == 1;
    if (!is_right && !has_single)
        run_exhaustive(&search, CAUSES_OF(CAUSE_OPERAND) | CAUSES_OF(CAUSE_DESTINATION));
    body_wire(body);
    return search.repairs;
}
