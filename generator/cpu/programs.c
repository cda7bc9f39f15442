#include "generator/cpu/programs.h"

#include "base/memory/list.h"
#include "base/text/strings.h"

enum { FLOAT_REGISTERS = 31, ELEMENT_BYTES = 4, CONSTANTS = 2 };

typedef struct {
    Arena *arena;
    Random *random;
    // Shuffled. The first CONSTANTS are never written; the others are handed out in turn.
    int registers[FLOAT_REGISTERS];
    int used;
    // The registers whose value nobody has read yet.
    IntList unread;
    StringList lines;
} Builder;

static int define(Builder *builder) {
    const int reg = builder->registers[builder->used++];
    PUSH(builder->arena, builder->unread, reg);
    return reg;
}

static int take_unread(Builder *builder) {
    int *item = &builder->unread.items[random_below(builder->random, builder->unread.count)];
    const int reg = *item;
    *item = builder->unread.items[--builder->unread.count];
    return reg;
}

static int take_any(Builder *builder) {
    const int reg = builder->registers[random_below(builder->random, builder->used)];
    const int index = int_list_find(builder->unread, reg);
    if (index >= 0)
        builder->unread.items[index] = builder->unread.items[--builder->unread.count];
    return reg;
}

static void add_operation(Builder *builder, bool divides) {
    static const char *const mnemonics[] = {"add", "mul", "sub", "mul", "div"};
    int sources[2] = {take_unread(builder), 0};
    sources[1] = builder->unread.count && random_chance(builder->random, 50) ? take_unread(builder)
                                                                             : take_any(builder);
    random_shuffle(builder->random, sources, 2);
    // x - x and x / x would be no operation at all.
    const int choices = sources[0] == sources[1] ? 2 : COUNT_OF(mnemonics) - !divides;
    const char *mnemonic = mnemonics[random_below(builder->random, choices)];
    PUSH(builder->arena, builder->lines,
         arena_printf(builder->arena, "%s f%d,f%d,f%d", mnemonic, define(builder), sources[0],
                      sources[1]));
}

static void add_ending(Builder *builder, const ProgramShape *shape) {
    Arena *arena = builder->arena;
    const int step = shape->loads * ELEMENT_BYTES;
    const bool steps_first =
        shape->is_loop && (shape->delay_slots || random_chance(builder->random, 50));
    const char *advance = arena_printf(arena, "addi r1,r1,%d", step);
    const char *store =
        arena_printf(arena, "sd f%d,%d(r1)", take_unread(builder), steps_first ? -step : 0);
    PUSH(arena, builder->lines, steps_first ? advance : store);
    if (!shape->is_loop)
        return;
    const bool stores_in_slot = steps_first && shape->delay_slots;
    if (!stores_in_slot)
        PUSH(arena, builder->lines, steps_first ? store : advance);
    PUSH(arena, builder->lines, "bne r1,r2,loop");
    for (int slot = 0; slot < shape->delay_slots; slot++)
        PUSH(arena, builder->lines, slot == 0 && stores_in_slot ? store : "nop");
}

const char *program_draw(Arena *arena, Random *random, const ProgramShape *shape) {
    Builder builder = {.arena = arena, .random = random, .used = CONSTANTS};
    for (int i = 0; i < FLOAT_REGISTERS; i++)
        builder.registers[i] = i + 1;
    random_shuffle(random, builder.registers, CONSTANTS + shape->loads + shape->operations);
    for (int loads = 0, operations = 0; loads < shape->loads || operations < shape->operations;) {
        const int loads_left = shape->loads - loads;
        if (!loads ||
            random_below(random, loads_left + shape->operations - operations) < loads_left) {
            PUSH(arena, builder.lines,
                 arena_printf(arena, "ld f%d,%d(r1)", define(&builder), loads * ELEMENT_BYTES));
            loads++;
        } else {
            add_operation(&builder, shape->divides);
            operations++;
        }
    }
    if (builder.unread.count != 1)
        return NULL;
    add_ending(&builder, shape);
    if (shape->is_loop)
        return arena_printf(arena, "loop: %s\n", text_join(arena, builder.lines, "\n      "));
    return arena_printf(arena, "%s\n", text_join(arena, builder.lines, "\n"));
}
