#include "sim/modulo/vliw/simulator.h"

#include "base/text/strings.h"

typedef struct {
    Held *target;
    Held value;
} Write;

typedef LIST(Write) Writes;

typedef struct {
    Arena *arena;
    const Vliw *machine;
    const VliwCode *code;
    const LoopData *data;
    const Map *computed;
    int steps;
    VliwRun run;
    int64_t indexes[VLIW_MOST_INDEXES];
    Held *registers;
    // Rotating register k is at (k - rotations) mod `ring_size`.
    Held *ring;
    int ring_size;
    int rotations;
    // Both go round with the cycles, and reach as far ahead as any operation does.
    int horizon;
    Writes *arriving;
    SlotTable booked;
    // Stage predicate k holds if `pass - k` is from 0 to `trips - 1`.
    int64_t pass;
    int64_t trips;
} Simulator;

static void stop(Simulator *vliw, VliwEnd end, Place place) {
    if (vliw->run.end != VLIW_FINISHED)
        return;
    vliw->run.end = end;
    vliw->run.place = place;
}

static bool spend(Simulator *vliw, int steps, Place place) {
    vliw->steps -= steps;
    if (vliw->steps < 0)
        stop(vliw, VLIW_OUT_OF_STEPS, place);
    return vliw->run.end == VLIW_FINISHED;
}

static int64_t evaluate(Simulator *vliw, const Expr *expr) {
    if (expr->type == EXPR_NUMBER)
        return expr->number.numerator;
    if (expr->type == EXPR_NAME)
        return vliw->indexes[string_list_find(vliw->code->indexes, expr->text)];
    const int64_t a = expr->type == EXPR_BINARY ? evaluate(vliw, expr_part(expr, 0)) : 0;
    const int64_t b = evaluate(vliw, LAST(expr->parts));
    const char symbol = expr->text[0];
    int64_t value = INT64_MAX;
    if (symbol == '+' || symbol == '-')
        value = symbol == '+' ? a + b : a - b;
    else if (symbol == '*')
        value = a * b;
    else if (b)
        value = symbol == '/' ? floor_div(a, b) : floor_mod(a, b);
    if (value >= -INT32_MAX / 2 && value <= INT32_MAX / 2)
        return value;
    stop(vliw, VLIW_BAD_INDEX, expr->place);
    return 0;
}

// An index as people write it is free, and a huge one is not.
static int64_t index_value(Simulator *vliw, const Expr *expr) {
    return expr && spend(vliw, expr->size / 8, expr->place) ? evaluate(vliw, expr) : 0;
}

static Held *register_at(Simulator *vliw, int reg) {
    const int number = vliw->code->rotating[reg];
    return number < 0 ? &vliw->registers[reg]
                      : &vliw->ring[modulo_slot(number - vliw->rotations, vliw->ring_size)];
}

static Held *element_at(Simulator *vliw, const BundleOp *op) {
    const Address *address = &op->instruction.address;
    const int64_t element = index_value(vliw, op->index);
    if (element >= 0 && element < vliw->data->lengths[address->array])
        return &vliw->run.arrays[address->array][element];
    stop(vliw, VLIW_OUT_OF_BOUNDS, address->place);
    vliw->run.array = address->array;
    vliw->run.element = element;
    return NULL;
}

// An unset register is no fault until its value reaches a result. `suspect` gets a register that is
// read before a write to it arrives.
static Datum read_register(Simulator *vliw, const BundleOp *op, int reg, Held *result,
                           int *suspect) {
    const Held *held = register_at(vliw, reg);
    if (!result->stray.op)
        result->stray = held->is_set ? held->stray : (Stray){op, reg, held->writes_in_flight > 0};
    if (held->writes_in_flight)
        *suspect = reg;
    return held->is_set ? held->datum : (Datum){{0}, residue_random(0, 0, reg)};
}

static Held compute(Simulator *vliw, const BundleOp *op) {
    const Instruction *instruction = &op->instruction;
    Held result = {.is_set = true, .writer = op};
    Datum inputs[MOST_SOURCES] = {0};
    int suspect = NO_REGISTER;
    for (int i = 0; i < OPCODES[instruction->opcode].sources; i++) {
        const Operand *source = &instruction->sources[i];
        inputs[i] = source->reg ? read_register(vliw, op, source->reg, &result, &suspect)
                                : datum_of(source->number);
    }
    const Held *element = instruction->opcode == OP_LOAD ? element_at(vliw, op) : NULL;
    if (element) {
        inputs[0] = element->datum;
        result.stray = element->stray;
    }
    vliw->run.divided_by_zero |= instruction->opcode == OP_DIV && !inputs[1].residue;
    result.datum = datum_apply(instruction->opcode, inputs);
    // A store is judged by where it goes as well, so it stays a suspect whatever it stores.
    if (instruction->opcode != OP_STORE &&
        map_get_number(vliw->computed, result.datum.residue) != NOT_FOUND)
        result.stray = (Stray){0};
    else if (!result.stray.op)
        result.stray = (Stray){op, suspect, suspect != NO_REGISTER};
    return result;
}

static bool is_enabled(Simulator *vliw, const BundleOp *op) {
    const Instruction *instruction = &op->instruction;
    if (op->stage != NO_STAGE && (vliw->pass < op->stage || vliw->pass - op->stage >= vliw->trips))
        return false;
    return !instruction->guard || (register_at(vliw, instruction->guard)->datum.residue != 0) !=
                                      instruction->guard_negated;
}

// An operation that a predicate turns off takes its units all the same.
static void issue(Simulator *vliw, const BundleOp *op) {
    const Instruction *instruction = &op->instruction;
    const Footprint *footprint = &vliw->machine->classes[OPCODES[instruction->opcode].unit];
    const int now = (int)(vliw->run.cycles % vliw->horizon);
    const Use *blocked =
        vliw->run.overbooker ? NULL : modulo_blocked_use(&vliw->booked, footprint->uses, now);
    if (blocked) {
        vliw->run.overbooker = op;
        vliw->run.resource = blocked->resource;
    }
    modulo_occupy(&vliw->booked, footprint->uses, now, 1);
    if (!is_enabled(vliw, op))
        return;
    const Held value = compute(vliw, op);
    Held *target = instruction->opcode == OP_STORE ? element_at(vliw, op)
                                                   : register_at(vliw, instruction->destination);
    if (!target)
        return;
    target->writes_in_flight++;
    PUSH(vliw->arena, vliw->arriving[(now + footprint->latency) % vliw->horizon],
         (Write){target, value});
}

static void deliver(Simulator *vliw, int64_t cycle) {
    Writes *writes = &vliw->arriving[cycle % vliw->horizon];
    EACH(write, *writes) {
        write->value.writes_in_flight = write->target->writes_in_flight - 1;
        *write->target = write->value;
    }
    writes->count = 0;
}

static void tick(Simulator *vliw) {
    for (int resource = 0; resource < vliw->machine->resources.count; resource++)
        vliw->booked.taken[resource * vliw->horizon + vliw->run.cycles % vliw->horizon] = 0;
    deliver(vliw, ++vliw->run.cycles);
}

static void run_bundles(Simulator *vliw, const Section *section) {
    EACH(bundle, section->bundles) {
        if (!spend(vliw, int_max(bundle->cycles, bundle->ops.count), bundle->place))
            return;
        for (int i = 0; i < bundle->ops.count && vliw->run.end == VLIW_FINISHED; i++)
            issue(vliw, &bundle->ops.items[i]);
        for (int cycle = 0; cycle < bundle->cycles; cycle++)
            tick(vliw);
    }
}

static int run_loop(Simulator *vliw, const Section *loop) {
    const int64_t first = index_value(vliw, loop->first);
    const int64_t length = index_value(vliw, loop->end) - first;
    vliw->trips = length > 0 ? (length + loop->step - 1) / loop->step : 0;
    for (vliw->pass = 0; vliw->pass < vliw->trips + loop->drain && vliw->run.end == VLIW_FINISHED;
         vliw->pass++) {
        vliw->indexes[loop->index] = first + vliw->pass * loop->step;
        run_bundles(vliw, loop);
        vliw->rotations += loop->rotates;
    }
    return (int)vliw->pass;
}

static void load_data(Simulator *vliw, const Kernel *kernel) {
    const LoopData *data = vliw->data;
    vliw->indexes[0] = data->n;
    vliw->run.arrays = NEW_ARRAY(vliw->arena, Held *, kernel->arrays.count);
    for (int array = 0; array < kernel->arrays.count; array++) {
        vliw->run.arrays[array] = NEW_ARRAY(vliw->arena, Held, data->lengths[array]);
        for (int i = 0; i < data->lengths[array]; i++)
            vliw->run.arrays[array][i] = (Held){.datum = data->arrays[array][i], .is_set = true};
    }
    // The parser gives the scalars the first registers.
    vliw->run.scalars = vliw->registers + NO_REGISTER + 1;
    for (int i = 0; i < kernel->scalars.count; i++)
        vliw->run.scalars[i] = (Held){.datum = data->scalars[i], .is_set = true};
}

static void size_machine(Simulator *vliw) {
    const int registers = vliw->code->program->registers.count;
    for (int unit = 0; unit < UNIT_COUNT; unit++) {
        const Footprint *class = &vliw->machine->classes[unit];
        vliw->horizon =
            int_max(vliw->horizon, 1 + int_max(class->latency, reservation_length(class->uses)));
    }
    for (int reg = 0; reg < registers; reg++)
        vliw->ring_size = int_max(vliw->ring_size, vliw->code->rotating[reg] + 1);
    vliw->registers = NEW_ARRAY(vliw->arena, Held, registers + 1);
    vliw->ring = NEW_ARRAY(vliw->arena, Held, vliw->ring_size);
    vliw->arriving = NEW_ARRAY(vliw->arena, Writes, vliw->horizon);
    vliw->booked = modulo_slot_table(vliw->arena, vliw->machine, vliw->horizon);
    vliw->run.passes = NEW_ARRAY(vliw->arena, int, vliw->code->sections.count);
}

VliwRun vliw_run(Arena *arena, const ModuloProblem *problem, const VliwCode *code,
                 const LoopData *data, const Map *computed, int *steps) {
    Simulator vliw = {.arena = arena,
                      .machine = &problem->loop.graph.machine,
                      .code = code,
                      .data = data,
                      .computed = computed,
                      .steps = *steps};
    size_machine(&vliw);
    load_data(&vliw, problem->kernel);
    for (int i = 0; i < code->sections.count && vliw.run.end == VLIW_FINISHED; i++) {
        const Section *section = &code->sections.items[i];
        if (section->type == SECTION_LET)
            vliw.indexes[section->index] = index_value(&vliw, section->first);
        else if (section->type == SECTION_LOOP)
            vliw.run.passes[i] = run_loop(&vliw, section);
        else
            run_bundles(&vliw, section);
    }
    for (int later = 1; later < vliw.horizon; later++)
        deliver(&vliw, vliw.run.cycles + later);
    *steps = vliw.steps;
    return vliw.run;
}
