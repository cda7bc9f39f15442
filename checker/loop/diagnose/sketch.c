#include "checker/loop/diagnose/sketch.h"

#include <string.h>

// Several times the pipeline of the largest kernel. Beyond these the search would be slow and
// would find nothing that a student could use.
enum { MOST_IN_BODY = 600, MOST_IN_PART = 8000, MOST_REGISTERS = 4000 };

// An address that is no element is taken for one far outside the first array.
enum { STRAY_ELEMENT = -100000 };

static Operation operation_of(const Instruction *instruction, const Step *step) {
    Operation operation = {.instruction = step->instruction,
                           .opcode = instruction->opcode,
                           .destination = instruction->destination,
                           .array = int_max(0, step->array),
                           .element = step->array < 0 ? STRAY_ELEMENT : step->element};
    for (int i = 0; i < OPCODES[instruction->opcode].sources; i++) {
        operation.registers[i] = instruction->sources[i].reg;
        operation.numbers[i] = &instruction->sources[i].number;
        operation.residues[i] =
            instruction->sources[i].reg ? 0 : residue_of(instruction->sources[i].number);
    }
    if (instruction->opcode == OP_FROM_INT) {
        operation.opcode = OP_MOVE;
        operation.registers[0] = NO_REGISTER;
        operation.residues[0] = residue_of(fraction_whole(step->element));
    }
    return operation;
}

static void add(Arena *arena, Operations *list, Operation operation) {
    operation.id = list->count + 1;
    PUSH(arena, *list, operation);
}

// `(p) d = x` is `t = x; d = t if p else d`, and a guarded store puts back what was there.
static void add_guarded(Arena *arena, Sketch *sketch, Operations *list,
                        const Instruction *instruction, Operation operation) {
    const int temporary = sketch->registers++;
    Operation select = {.instruction = operation.instruction,
                        .opcode = OP_SELECT,
                        .destination = operation.destination,
                        .registers = {instruction->guard}};
    const int acting = instruction->guard_negated ? 2 : 1;
    if (operation.opcode != OP_STORE) {
        select.registers[acting] = temporary;
        select.registers[3 - acting] = operation.destination;
        operation.destination = temporary;
        add(arena, list, operation);
        add(arena, list, select);
        return;
    }
    add(arena, list,
        (Operation){.instruction = operation.instruction,
                    .opcode = OP_LOAD,
                    .destination = temporary,
                    .array = operation.array,
                    .element = operation.element});
    select.registers[acting] = operation.registers[0];
    select.numbers[acting] = operation.numbers[0];
    select.residues[acting] = operation.residues[0];
    select.registers[3 - acting] = temporary;
    select.destination = operation.registers[0] = sketch->registers++;
    add(arena, list, select);
    add(arena, list, operation);
}

static void add_steps(Arena *arena, Sketch *sketch, Operations *list, const Step *steps,
                      int count) {
    list->capacity = count + 1;
    list->items = NEW_ARRAY(arena, Operation, list->capacity);
    for (const Step *step = steps; step < steps + count; step++) {
        const Instruction *instruction =
            &sketch->routine->program->instructions.items[step->instruction];

        if (instruction->guard)
            add_guarded(arena, sketch, list, instruction, operation_of(instruction, step));
        else if (opcode_is_data(instruction->opcode))
            add(arena, list, operation_of(instruction, step));
    }
}

static int find_stuck(const Sketch *sketch, const Step *pass, int length) {
    for (int i = 0; i < length; i++)
        if (opcode_accesses_memory(
                sketch->routine->program->instructions.items[pass[i].instruction].opcode) &&
            (pass[i].array < 0 || pass[i + length].array < 0 ||
             (int64_t)pass[i + length].element - pass[i].element != sketch->stride))
            return pass[i].instruction;
    return -1;
}

// A sum may be kept in a register of the student's own, which starts from the scalar or from 0.
static void find_sum(Sketch *sketch, int scalar) {
    const int own = sketch->sums[scalar] = sketch->routine->scalars[scalar];
    int other = NO_REGISTER;
    EACH(operation, sketch->body) {
        if (operation->destination == own)
            return;
        other = !other && operation_reads(operation, operation->destination)
                    ? operation->destination
                    : other;
    }
    bool starts_from_scalar = false;
    EACH(operation, sketch->prologue)
        starts_from_scalar |= operation_reads(operation, own);
    sketch->sums[scalar] = other ? other : own;
    sketch->sums_lack[scalar] = starts_from_scalar ? 0 : sketch->reference->partial[0][scalar][0];
}

bool sketch_make(Arena *arena, const Routine *routine, const Reference *reference,
                 const Execution *run, Sketch *sketch) {
    enum { MOST_STRIDE = 256 };
    const Steady steady = steady_find(arena, routine, run);
    *sketch =
        (Sketch){.routine = routine,
                 .reference = reference,
                 .registers = routine->program->registers.count,
                 .end_pass = steady.passes,
                 .stride = steady.stride ? steady.stride : routine->problem->kernel->step,
                 .branch = steady.branch,
                 .is_cut_short = run->ending != ENDING_FINISHED && run->ending != ENDING_RUNAWAY};
    const int after = run->ending == ENDING_FINISHED ? run->steps.count - steady_end(&steady) : 0;
    if (!steady.passes || !range_has((Range){-MOST_STRIDE, MOST_STRIDE}, steady.stride) ||
        steady.length > MOST_IN_BODY || steady.first > MOST_IN_PART || after > MOST_IN_PART ||
        sketch->registers > MOST_REGISTERS)
        return false;
    // Python wraps a negative index round, so the body is taken from a pass in the middle.
    const Step *first = run->steps.items + steady.first;
    const int middle = (int_min(steady.passes, reference->iterations) - 1) / 2;
    sketch->stuck = find_stuck(sketch, first + middle * steady.length, steady.length);
    const int pass = sketch->stuck < 0 ? middle : 0;
    add_steps(arena, sketch, &sketch->prologue, run->steps.items, steady.first);
    add_steps(arena, sketch, &sketch->body, first + pass * steady.length, steady.length);
    add_steps(arena, sketch, &sketch->epilogue, run->steps.items + steady_end(&steady), after);
    EACH(operation, sketch->body)
        operation->element -= pass * sketch->stride;
    for (int i = 0; i < routine->problem->kernel->scalars.count; i++)
        if (routine->problem->kernel->scalars.items[i].is_result)
            find_sum(sketch, i);
    return true;
}

Store store_new(Arena *arena, const Sketch *sketch) {
    const Reference *reference = sketch->reference;
    const Kernel *kernel = reference->problem->kernel;
    Store store = {.registers = NEW_ARRAY(arena, Residue, sketch->registers)};
    for (int reg = 0; reg < sketch->registers; reg++)
        store.registers[reg] = UNSET;
    for (int i = 0; i < kernel->scalars.count; i++)
        store.registers[sketch->routine->scalars[i]] = reference->partial[0][i][0];
    for (int array = 0; array < MOST_ARRAYS; array++)
        store.starts[array + 1] = store.starts[array] + reference->lengths[array];
    store.memory = NEW_ARRAY(arena, Residue, store.starts[MOST_ARRAYS]);
    for (int array = 0; array < kernel->arrays.count; array++)
        for (int element = 0; element < reference->lengths[array]; element++)
            store.memory[store.starts[array] + element] = reference_initial(array, element);
    return store;
}

void store_assign(Store *to, const Store *from, const Sketch *sketch) {
    memcpy(to->registers, from->registers, (size_t)sketch->registers * sizeof(Residue));
    memcpy(to->memory, from->memory, (size_t)from->starts[MOST_ARRAYS] * sizeof(Residue));
}

Residue store_run(Store *store, const Sketch *sketch, const Operation *operation, int shift,
                  int trial) {
    Residue inputs[MOST_SOURCES];
    for (int i = 0; i < MOST_SOURCES; i++)
        inputs[i] = operation->registers[i] ? store->registers[operation->registers[i]]
                                            : operation->residues[i];
    Residue value = inputs[0];
    if (opcode_accesses_memory(operation->opcode)) {
        if (!reference_has(sketch->reference, operation->array, operation->element + shift))
            return store->registers[operation->destination] = UNSET;
        Residue *element =
            &store->memory[store->starts[operation->array] + operation->element + shift];
        value = *element = operation->opcode == OP_LOAD ? *element : value;
    } else if (operation->opcode == OP_SELECT && value != UNSET) {
        value = inputs[value ? 1 : 2];
    } else if (value != UNSET) {
        value = inputs[1] == UNSET
                    ? UNSET
                    : reference_apply(sketch->reference, operation->opcode, inputs, trial);
    }
    return store->registers[operation->destination] = value;
}
