#include "generator/gpu/compiler/kernels.h"

#include "base/text/buffer.h"
#include "base/text/strings.h"

static const char ARRAY_NAMES[] = "abcdeghmnquvwxyz";

typedef enum { LEAF_INPUT, LEAF_REUSE, LEAF_NUMBER } Leaf;

typedef struct {
    Arena *arena;
    Random *random;
    int names[sizeof ARRAY_NAMES - 1];
    // The arrays so far, and how many of them the earlier statements have.
    int arrays;
    int known;
    int leaves[KERNEL_MOST_STATEMENTS * (KERNEL_MOST_OPERATIONS + 1)];
    int next_leaf;
    // The arrays in this statement. Each comes once, so that nothing cancels.
    unsigned used;
    bool has_failed;
} Builder;

typedef struct {
    const char *text;
    // 0 for a sum, 1 for a product, 2 for an operand.
    int binding;
    bool is_number;
} Term;

static char name_of(const Builder *builder, int array) {
    return ARRAY_NAMES[builder->names[array]];
}

static Term draw_leaf(Builder *builder) {
    const Leaf leaf = (Leaf)builder->leaves[builder->next_leaf++];
    if (leaf == LEAF_NUMBER)
        return (Term){arena_printf(builder->arena, "%d", random_in(builder->random, (Range){2, 9})),
                      2, true};
    builder->has_failed |= leaf == LEAF_REUSE && !builder->known;
    const int array = leaf == LEAF_INPUT
                          ? builder->arrays++
                          : random_below(builder->random, int_max(1, builder->known));
    builder->has_failed |= builder->used >> array & 1;
    builder->used |= 1U << array;
    return (Term){arena_printf(builder->arena, "%c[i]", name_of(builder, array)), 2, false};
}

static const char *bracketed(Arena *arena, Term term, bool needs_brackets) {
    return needs_brackets ? arena_printf(arena, "(%s)", term.text) : term.text;
}

static Term draw_term(Builder *builder, int operations) {
    if (!operations)
        return draw_leaf(builder);
    const int on_left = random_below(builder->random, operations);
    const Term left = draw_term(builder, on_left);
    const Term right = draw_term(builder, operations - 1 - on_left);
    const char symbol = "+-**"[random_below(builder->random, 4)];
    const int binding = symbol == '*';
    builder->has_failed |= left.is_number && right.is_number;
    return (Term){arena_printf(builder->arena, "%s %c %s",
                               bracketed(builder->arena, left, left.binding < binding), symbol,
                               bracketed(builder->arena, right, right.binding <= binding)),
                  binding, false};
}

const char *arithmetic_kernel_draw(Arena *arena, Random *random, KernelShape shape) {
    Builder builder = {.arena = arena, .random = random};
    const int each = shape.operations + 1;
    const int leaves = shape.statements * each;
    if (shape.inputs + shape.reuses > leaves)
        return NULL;
    for (int i = 0; i < COUNT_OF(builder.names); i++)
        builder.names[i] = i;
    random_shuffle(random, builder.names, COUNT_OF(builder.names));
    // The reuses stand last, so that the first statement, which can have none, is drawn without.
    for (int i = 0; i < leaves; i++)
        builder.leaves[i] = i < shape.inputs ? LEAF_INPUT : LEAF_NUMBER;
    for (int i = leaves - shape.reuses; i < leaves; i++)
        builder.leaves[i] = LEAF_REUSE;
    random_shuffle(random, builder.leaves, leaves - shape.reuses);
    random_shuffle(random, builder.leaves + each, leaves - each);
    Buffer body = {.arena = arena};
    for (int i = 0; i < shape.statements; i++) {
        const Term term = draw_term(&builder, shape.operations);
        buffer_printf(&body, "    %c[i] = %s;\n", name_of(&builder, builder.arrays++), term.text);
        builder.known = builder.arrays;
        builder.used = 0;
    }
    Buffer parameters = {.arena = arena};
    for (const char *name = ARRAY_NAMES; *name; name++)
        for (int array = 0; array < builder.arrays; array++)
            if (name_of(&builder, array) == *name)
                buffer_join(&parameters, ", ", arena_printf(arena, "int *%c", *name));
    if (builder.has_failed)
        return NULL;
    return arena_printf(arena, "__global__ void compute(%s) {\n    int i = threadIdx.x;\n%s}\n",
                        buffer_text(&parameters), buffer_text(&body));
}
