#include "generator/gpu/race/kernels.h"

#include "base/text/buffer.h"
#include "base/text/strings.h"

static const char BARRIER[] = "__syncthreads();";

typedef struct {
    Arena *arena;
    Random *random;
    RaceShape shape;
    StringList lines;
    // The lines with a barrier that may be left out.
    IntList barriers;
    // The shared arrays so far; the last one holds the values.
    int arrays;
    int variables;
} Builder;

static void add(Builder *builder, const char *format, ...) PRINTF_LIKE(2, 3);

static void add(Builder *builder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    PUSH(builder->arena, builder->lines, arena_vprintf(builder->arena, format, arguments));
    va_end(arguments);
}

static void add_barrier(Builder *builder, const char *indent) {
    PUSH(builder->arena, builder->barriers, builder->lines.count);
    add(builder, "%s%s", indent, BARRIER);
}

static char array_name(int array) {
    return "suwyz"[array];
}

static char current(const Builder *builder) {
    return array_name(builder->arrays - 1);
}

// Such as `* 3`. An even factor, multiplied up, could leave nothing but zeros in 64 bits.
static const char *draw_adjustment(const Builder *builder) {
    const char symbol = "+-*"[random_below(builder->random, 3)];
    const int number = random_in(builder->random, (Range){2, 9});
    return arena_printf(builder->arena, "%c %d", symbol, symbol == '*' ? number | 1 : number);
}

// An index at which no thread finds its own element.
static const char *draw_other(const Builder *builder) {
    const int threads = builder->shape.threads;
    const int sort = random_below(builder->random, 5);
    const int distance = random_in(builder->random, (Range){1, threads - 1});
    if (sort == 0)
        return arena_printf(builder->arena, "%d - t", threads - 1);
    if (sort <= 2)
        return arena_printf(builder->arena, "t ^ %d", distance);
    return arena_printf(builder->arena, "(t + %d) %% %d", distance, threads);
}

static void add_local_step(Builder *builder) {
    add(builder, "%c[t] = %c[t] %s;", current(builder), current(builder), draw_adjustment(builder));
}

// In place it needs a second barrier, between the reads and the writes.
static void add_exchange(Builder *builder, bool is_in_place) {
    const char from = current(builder);
    // A difference could cancel what earlier exchanges made equal.
    const char symbol = "+*"[random_below(builder->random, 2)];
    const char *other = draw_other(builder);
    add_barrier(builder, "");
    if (!is_in_place) {
        add(builder, "%c[t] = %c[t] %c %c[%s];", array_name(builder->arrays++), from, symbol, from,
            other);
        return;
    }
    const char variable = (char)('a' + builder->variables++);
    add(builder, "int %c = %c[%s];", variable, from, other);
    add_barrier(builder, "");
    add(builder, "%c[t] = %c[t] %c %c;", from, from, symbol, variable);
}

static void add_reduction(Builder *builder) {
    const char name = current(builder);
    const int threads = builder->shape.threads;
    add(builder, "%s", BARRIER);
    if (random_chance(builder->random, 50)) {
        add(builder, "for (int k = %d; k > 0; k /= 2) {", threads / 2);
        add(builder, "    if (t < k) {");
    } else {
        add(builder, "for (int k = 1; k < %d; k *= 2) {", threads);
        add(builder, "    if (t %% (2 * k) == 0) {");
    }
    add(builder, "        %c[t] += %c[t + k];", name, name);
    if (builder->shape.has_misplaced_barrier)
        add(builder, "        %s", BARRIER);
    add(builder, "    }");
    if (!builder->shape.has_misplaced_barrier)
        add_barrier(builder, "    ");
    add(builder, "}");
}

static void add_ending(Builder *builder) {
    const char name = current(builder);
    if (builder->shape.has_reduction) {
        add_reduction(builder);
        add(builder, "if (t == 0) {");
        add(builder,
            builder->shape.has_total ? "    total[0] += %c[0];" : "    out[blockIdx.x] = %c[0];",
            name);
        add(builder, "}");
    } else if (builder->shape.has_total) {
        add(builder, "total[t %% %d] += %c[t];",
            random_in(builder->random, (Range){2, RACE_TOTALS}), name);
    } else {
        add(builder, "out[i] = %c[t];", name);
    }
}

static const char *write_kernel(const Builder *builder) {
    Buffer text = {.arena = builder->arena};
    buffer_printf(&text, "__global__ void combine(int *in, int *%s) {\n",
                  builder->shape.has_total ? "total" : "out");
    for (int i = 0; i < builder->arrays; i++)
        buffer_printf(&text, "    __shared__ int %c[%d];\n", array_name(i), builder->shape.threads);
    buffer_add(&text, "    int t = threadIdx.x;\n    int i = blockIdx.x * blockDim.x + t;\n");
    EACH(line, builder->lines)
        if (*line)
            buffer_printf(&text, "    %s\n", *line);
    buffer_add(&text, "}\n");
    return buffer_text(&text);
}

const char *racy_kernel_draw(Arena *arena, Random *random, RaceShape shape) {
    Builder builder = {.arena = arena, .random = random, .shape = shape, .arrays = 1};
    add(&builder, "s[t] = in[i] %s;", draw_adjustment(&builder));
    // Half of the exchanges are in place, so that all variants need as many barriers.
    for (int exchanges = shape.exchanges, in_place = (exchanges + 1) / 2, local = shape.local_steps;
         exchanges + local > 0;) {
        const int choice = random_below(random, exchanges + local);
        if (choice < exchanges)
            add_exchange(&builder, choice < in_place);
        else
            add_local_step(&builder);
        local -= choice >= exchanges;
        exchanges -= choice < exchanges;
        in_place -= choice < in_place;
    }
    add_ending(&builder);
    if (builder.barriers.count < shape.missing)
        return NULL;
    random_shuffle(random, builder.barriers.items, builder.barriers.count);
    for (int i = 0; i < shape.missing; i++)
        builder.lines.items[builder.barriers.items[i]] = NULL;
    return write_kernel(&builder);
}
