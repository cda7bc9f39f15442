#include "sim/cpu/pipeline.h"

#include "base/numbers/random.h"

#include <string.h>

Timed timed_make(const Cpu *cpu, const Program *program, const Instruction *instruction) {
    const OpcodeInfo *info = &OPCODES[instruction->opcode];
    const Address *address = &instruction->address;
    Timed timed = {.writes = instruction->destination,
                   .file = program->registers.items[instruction->destination].file,
                   .latency = cpu->latency[info->unit]};
    for (int i = 0; i < info->sources; i++)
        timed.reads[i] = instruction->sources[i].reg;
    timed.reads[MOST_SOURCES] = instruction->guard;
    // A load or store has no second source, and a Python loop's branch has nothing timed in it.
    if (address->pointer || address->base)
        timed.reads[1] = program->is_python ? address->pointer : address->base;
    if (instruction->opcode == OP_STORE && cpu->late_store_data) {
        timed.late_read = timed.reads[0];
        timed.reads[0] = NO_REGISTER;
    }
    timed.has_rare_reads = timed.reads[2] || timed.reads[3] || timed.late_read;
    if (info->form == FORM_BRANCH) {
        timed.latency = cpu->branch != BRANCH_DECODE;
        timed.holds_fetch = cpu->branch == BRANCH_DECODE || cpu->branch == BRANCH_EXECUTE;
    }
    return timed;
}

const Timed *timed_program(Arena *arena, const Cpu *cpu, const Program *program) {
    Timed *timed = NEW_ARRAY(arena, Timed, program->instructions.count);
    for (int i = 0; i < program->instructions.count; i++)
        timed[i] = timed_make(cpu, program, &program->instructions.items[i]);
    return timed;
}

Pipeline pipeline_new(Arena *arena, const Cpu *cpu, int registers) {
    Pipeline pipeline = {.cpu = cpu, .next_fetch = 1, .registers = registers};
    pipeline.ready = NEW_ARRAY(arena, int, registers);
    if (cpu->write_ports)
        pipeline.booked = arena_alloc(arena, FILE_COUNT, sizeof *pipeline.booked);
    return pipeline;
}

Pipeline pipeline_copy(Arena *arena, const Pipeline *pipeline) {
    Pipeline copy = *pipeline;
    copy.ready = COPY_ARRAY(arena, pipeline->ready, pipeline->registers);
    if (pipeline->booked)
        copy.booked = COPY_ARRAY(arena, pipeline->booked, FILE_COUNT);
    return copy;
}

void pipeline_reset(Pipeline *pipeline) {
    pipeline->next_fetch = 1;
    pipeline->decode_free = 0;
    memset(pipeline->ready, 0, (size_t)pipeline->registers * sizeof *pipeline->ready);
    if (pipeline->booked)
        memset(pipeline->booked, 0, FILE_COUNT * sizeof *pipeline->booked);
}

static inline int operands_ready(const int *ready, const Timed *timed) {
    const int *reads = timed->reads;
    const int usual = int_max(ready[reads[0]], ready[reads[1]]);
    if (!timed->has_rare_reads)
        return usual;
    return int_max(int_max(usual, ready[timed->late_read] - 1),
                   int_max(ready[reads[2]], ready[reads[3]]));
}

static inline int first_with_port(const Pipeline *pipeline, const Timed *timed, int start) {
    if (!pipeline->booked || !timed->writes)
        return start;
    int write = start + timed->latency;
    while (pipeline->booked[timed->file][write % PORT_WINDOW] == write)
        write++;
    return write - timed->latency;
}

static inline void book_write(Pipeline *pipeline, const Timed *timed, int write) {
    if (!timed->writes)
        return;
    pipeline->ready[timed->writes] = write + !pipeline->cpu->forwarding;
    if (pipeline->booked)
        pipeline->booked[timed->file][write % PORT_WINDOW] = write;
}

static int latest_source(const Pipeline *pipeline, const Timed *timed, int ready) {
    for (int i = 0; i < COUNT_OF(timed->reads); i++)
        if (pipeline->ready[timed->reads[i]] == ready)
            return timed->reads[i];
    return timed->late_read;
}

Stages pipeline_stages_from(const Timed *timed, Range fetch, Range decode) {
    Stages stages = {{fetch, decode}};
    if (timed->latency)
        stages.at[STAGE_EXECUTE] = cycles_from(decode.most + 1, timed->latency);
    if (timed->writes)
        stages.at[STAGE_WRITE] = cycles_from(decode.most + 1 + timed->latency, 1);
    return stages;
}

Stages pipeline_plan(const Pipeline *pipeline, const Timed *timed, Stall *stall) {
    const int decode = int_max(pipeline->next_fetch + 1, pipeline->decode_free);
    const int ready = operands_ready(pipeline->ready, timed);
    const int start = first_with_port(pipeline, timed, int_max(decode + 1, ready));
    if (stall)
        *stall = (Stall){ready > decode + 1 ? latest_source(pipeline, timed, ready) : NO_REGISTER,
                         ready, start > int_max(decode + 1, ready)};
    return pipeline_stages_from(timed, (Range){pipeline->next_fetch, decode - 1},
                                (Range){decode, start - 1});
}

void pipeline_commit(Pipeline *pipeline, const Timed *timed, const Stages *stages) {
    const Range decode = stages->at[STAGE_DECODE];
    const int decided = int_max(decode.most, stages->at[STAGE_EXECUTE].most);
    pipeline->next_fetch = timed->holds_fetch ? decided + 1 : decode.least;
    pipeline->decode_free = decode.most + 1;
    const Range write = stages->at[STAGE_WRITE];
    book_write(pipeline, timed, cycles_are_none(write) ? decided + 1 : write.most);
}

// The same rules as plan and commit, with nothing kept that a long run does not need. It is inlined
// once for each value of `has_ports`.
__attribute__((always_inline)) static inline int run(Pipeline *pipeline, const Timed *program,
                                                     const int *order, int count, bool has_ports) {
    int *const ready = pipeline->ready;
    const int lag = !pipeline->cpu->forwarding;
    int fetch = pipeline->next_fetch;
    int start = pipeline->decode_free;
    int last = 0;
    for (int i = 0; i < count; i++) {
        const Timed *timed = &program[order[i]];
        const int decode = int_max(fetch + 1, start);
        start = int_max(decode + 1, operands_ready(ready, timed));
        start = has_ports ? first_with_port(pipeline, timed, start) : start;
        const int write = start + timed->latency;
        fetch = timed->holds_fetch ? write : decode;
        last = int_max(last, write - !timed->writes);
        if (has_ports)
            book_write(pipeline, timed, write);
        else if (timed->writes)
            ready[timed->writes] = write + lag;
    }
    pipeline->next_fetch = fetch;
    pipeline->decode_free = start;
    return last;
}

int pipeline_run(Pipeline *pipeline, const Timed *program, const int *order, int count) {
    return pipeline->booked ? run(pipeline, program, order, count, true)
                            : run(pipeline, program, order, count, false);
}

// Everything that can still delay an instruction, counted from now.
static uint64_t state_hash(const Pipeline *pipeline, const Timed *program, const int *pass,
                           int count) {
    const int now = int_max(pipeline->next_fetch + 1, pipeline->decode_free);
    uint64_t hash = 0;
    for (int i = 0; i < count; i++)
        hash = hash * 1021 + (uint64_t)int_max(0, pipeline->ready[program[pass[i]].writes] - now);
    for (int file = 0; pipeline->booked && file < FILE_COUNT; file++)
        for (int cycle = now; cycle < now + PORT_WINDOW; cycle++)
            if (pipeline->booked[file][cycle % PORT_WINDOW] == cycle)
                hash = hash_pair(hash, (uint64_t)(file * PORT_WINDOW + cycle - now));
    return hash;
}

double pipeline_steady_cycles(Pipeline *pipeline, const Timed *program, const int *pass,
                              int count) {
    enum { MOST_PASSES = 128, MOST_INSTRUCTIONS = 1 << 22 };
    const int passes = int_max(3, int_min(MOST_PASSES, MOST_INSTRUCTIONS / int_max(1, count)));
    uint64_t states[MOST_PASSES];
    int ends[MOST_PASSES] = {0};
    pipeline_reset(pipeline);
    for (int now = 0; now < passes; now++) {
        pipeline_run(pipeline, program, pass, count);
        states[now] = state_hash(pipeline, program, pass, count);
        ends[now] = pipeline->decode_free;
        for (int before = now - 1; before >= 0; before--)
            if (states[before] == states[now])
                return (double)(ends[now] - ends[before]) / (now - before);
    }
    const int half = passes / 2;
    return (double)(ends[passes - 1] - ends[passes - 1 - half]) / half;
}
