// Immediate post-dominators, by Cooper, Harvey and Kennedy's iteration on the reversed flow graph.
#include "sim/gpu/code/program.h"

typedef struct {
    const GpuProgram *program;
    IntList *predecessors;
    // The instructions from which the end can be reached, in post-order from the end.
    IntList order;
    // One more than the place in `order`; 0 if not seen.
    int *rank;
    int *join;
} Flow;

static int successors(const GpuProgram *program, int pc, int next[2]) {
    const GpuInstruction *instruction = &program->instructions.items[pc];
    next[0] = gpu_is_jump(instruction) ? instruction->target : pc + 1;
    next[1] = pc + 1;
    return gpu_is_conditional(instruction) ? 2 : 1;
}

static void visit(Arena *arena, Flow *flow, int pc) {
    flow->rank[pc] = -1;
    EACH(before, flow->predecessors[pc])
        if (!flow->rank[*before])
            visit(arena, flow, *before);
    PUSH(arena, flow->order, pc);
    flow->rank[pc] = flow->order.count;
}

static int meet(const Flow *flow, int a, int b) {
    while (a != b) {
        if (flow->rank[a] < flow->rank[b])
            a = flow->join[a];
        else
            b = flow->join[b];
    }
    return a;
}

static bool improve(Flow *flow, int pc) {
    int next[2];
    int join = GPU_NONE;
    for (int i = successors(flow->program, pc, next) - 1; i >= 0; i--)
        if (flow->join[next[i]] != GPU_NONE)
            join = join == GPU_NONE ? next[i] : meet(flow, join, next[i]);
    const bool changed = join != flow->join[pc];
    flow->join[pc] = join;
    return changed;
}

void gpu_program_find_joins(Arena *arena, GpuProgram *program) {
    const int end = program->instructions.count;
    Flow flow = {.program = program,
                 .predecessors = NEW_ARRAY(arena, IntList, end + 1),
                 .rank = NEW_ARRAY(arena, int, end + 1),
                 .join = NEW_ARRAY(arena, int, end + 1)};
    for (int pc = 0; pc < end; pc++) {
        int next[2];
        for (int i = successors(program, pc, next) - 1; i >= 0; i--)
            PUSH(arena, flow.predecessors[next[i]], pc);
        flow.join[pc] = GPU_NONE;
    }
    flow.join[end] = end;
    visit(arena, &flow, end);
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = flow.order.count - 2; i >= 0; i--)
            changed |= improve(&flow, flow.order.items[i]);
    }
    // The sides of a branch in an endless loop never meet.
    for (int pc = 0; pc < end; pc++)
        program->instructions.items[pc].join = flow.join[pc] == GPU_NONE ? end : flow.join[pc];
}
