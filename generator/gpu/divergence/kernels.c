#include "generator/gpu/divergence/kernels.h"

#include "base/text/buffer.h"

typedef struct {
    Random *random;
    BranchShape left;
    Buffer text;
    int indent;
} Builder;

static void start_line(Builder *builder) {
    buffer_repeat(&builder->text, ' ', 4 * builder->indent);
}

static void add_operation(Builder *builder) {
    const char symbol = "+-*"[random_below(builder->random, 3)];
    start_line(builder);
    buffer_printf(&builder->text, "x = x %c %d;\n", symbol,
                  random_in(builder->random, (Range){2, 9}));
}

static void add_condition(Builder *builder) {
    static const char *const relations[] = {"<", ">=", "==", "!=", ">"};
    Random *random = builder->random;
    const int sort = random_below(random, 4);
    const int modulus = random_in(random, (Range){2, 5});
    const char *relation = relations[random_below(random, sort == 0 ? 2 : COUNT_OF(relations))];
    const int bound = random_in(random, (Range){1, int_max(1, builder->left.threads - 1)});
    if (sort == 0)
        buffer_printf(&builder->text, "t %s %d", relation, bound);
    else if (sort == 1)
        buffer_printf(&builder->text, "(t & %d) %s 0", modulus + 1, bound % 2 ? "==" : "!=");
    else
        buffer_printf(&builder->text, "t %% %d %s %d", modulus, relation, bound % modulus);
}

static void add_branching(Builder *builder);

static void add_body(Builder *builder) {
    builder->indent++;
    const bool nests = builder->left.ifs + builder->left.loops > 0 &&
                       builder->indent <= builder->left.nesting &&
                       random_chance(builder->random, 55);
    if (!nests || random_chance(builder->random, 35))
        add_operation(builder);
    if (nests)
        add_branching(builder);
    if (random_chance(builder->random, nests ? 50 : 25))
        add_operation(builder);
    builder->indent--;
    start_line(builder);
}

static void add_if(Builder *builder) {
    builder->left.ifs--;
    buffer_add(&builder->text, "if (");
    add_condition(builder);
    buffer_add(&builder->text, ") {\n");
    add_body(builder);
    if (random_chance(builder->random, 60)) {
        buffer_add(&builder->text, "} else {\n");
        add_body(builder);
    }
}

static void add_loop(Builder *builder) {
    const char counter = (char)('i' + --builder->left.loops);
    const int modulus = random_in(builder->random, (Range){3, 7});
    const int step = random_in(builder->random, (Range){(modulus + 1) / 3, modulus / 2});
    buffer_printf(&builder->text, "for (int %c = t %% %d; %c > 0; %c -= %d) {\n", counter, modulus,
                  counter, counter, step);
    add_body(builder);
}

static void add_branching(Builder *builder) {
    start_line(builder);
    if (random_below(builder->random, builder->left.ifs + builder->left.loops) < builder->left.ifs)
        add_if(builder);
    else
        add_loop(builder);
    buffer_add(&builder->text, "}\n");
}

const char *branching_kernel_draw(Arena *arena, Random *random, BranchShape shape) {
    Builder builder = {random, shape, {.arena = arena}, 1};
    buffer_printf(
        &builder.text,
        "__global__ void choose(int *v) {\n    int t = %sthreadIdx.x;\n    int x = v[t];\n",
        shape.has_blocks ? "blockIdx.x * blockDim.x + " : "");
    while (builder.left.ifs + builder.left.loops > 0) {
        if (random_chance(random, 30))
            add_operation(&builder);
        add_branching(&builder);
    }
    buffer_add(&builder.text, "    v[t] = x;\n}\n");
    return buffer_text(&builder.text);
}
