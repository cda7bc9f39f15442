#include "sim/cpu/trace.h"

IntList cpu_order(Arena *arena, const Cpu *cpu, const Program *program, int count) {
    IntList order = {0};
    bool *seen = NEW_ARRAY(arena, bool, program->instructions.count);
    int target = 0;
    int slots_left = -1;
    for (int at = 0; at < program->instructions.count;) {
        const Instruction *instruction = &program->instructions.items[at];
        if ((count ? order.count == count : seen[at]) || instruction->opcode == OP_HALT)
            break;
        seen[at] = true;
        PUSH(arena, order, at);
        if (instruction_branches(instruction) && slots_left < 0 &&
            (instruction->target <= at || instruction->opcode == OP_JUMP)) {
            target = instruction->target;
            slots_left = cpu->delay_slots;
        }
        at = slots_left == 0 ? target : at + 1;
        slots_left -= slots_left >= 0;
    }
    return order;
}

// Python's loops end in instructions that nobody wrote.
static const char *instruction_text(Arena *arena, const Program *program, int index) {
    const Instruction *instruction = &program->instructions.items[index];
    if (program->is_python && !opcode_is_data(instruction->opcode))
        return arena_printf(
            arena, "(%s)",
            instruction_branches(instruction) ? "bne" : OPCODES[instruction->opcode].spellings[0]);
    return place_text(arena, instruction->place);
}

CpuTrace cpu_trace(Arena *arena, const Cpu *cpu, const Program *program, IntList order) {
    CpuTrace trace = {.program = program};
    Pipeline pipeline = pipeline_new(arena, cpu, program->registers.count);
    int *writer = NEW_ARRAY(arena, int, program->registers.count);
    CpuRow row = {0};
    for (int i = 0; i < order.count; i++) {
        const Instruction *instruction = &program->instructions.items[order.items[i]];
        const Timed timed = timed_make(cpu, program, instruction);
        row.pass += i && order.items[i] <= row.instruction;
        row.instruction = order.items[i];
        row.text = instruction_text(arena, program, row.instruction);
        row.stages = pipeline_plan(&pipeline, &timed, &row.stall);
        row.producer = row.stall.reg ? writer[row.stall.reg] : -1;
        pipeline_commit(&pipeline, &timed, &row.stages);
        writer[timed.writes] = i;
        trace.cycles = int_max(trace.cycles, stages_last_cycle(&row.stages));
        trace.stall_cycles += cpu_row_waits(&row);
        PUSH(arena, trace.rows, row);
        row.follows_branch = instruction_branches(instruction);
    }
    return trace;
}

const char *cpu_stall_reason(Arena *arena, const CpuTrace *trace, const CpuRow *row) {
    const int waits = cpu_row_waits(row);
    if (!waits)
        return NULL;
    if (row->producer < 0)
        return arena_printf(arena,
                            tr_plural("`%s` waits %d cycle for the write port.",
                                      "`%s` waits %d cycles for the write port.", waits),
                            row->text, waits);
    const char *reason =
        arena_printf(arena,
                     tr_plural("`%s` waits %d cycle: it reads %s, which `%s` writes.",
                               "`%s` waits %d cycles: it reads %s, which `%s` writes.", waits),
                     row->text, waits, register_name(trace->program, row->stall.reg),
                     trace->rows.items[row->producer].text);
    if (!row->stall.for_write_port)
        return reason;
    return arena_printf(arena, "%s %s", reason, tr("Part of that wait is for the write port."));
}

Grid *cpu_trace_table(Arena *arena, const CpuTrace *trace, bool filled) {
    Grid *grid = grid_with_headings(arena, NAMES("Inst", "F", "D", "E", "W"));
    grid->type = filled ? GRID_TABLE : GRID_FORM;
    EACH(row, trace->rows) {
        GridCell *cells = grid_add_row(grid);
        cells[0].text = row->text;
        for (int stage = 0; filled && stage < STAGE_COUNT; stage++)
            cells[1 + stage].text = cycles_text(arena, row->stages.at[stage]);
    }
    return grid;
}

Grid *cpu_trace_chart(Arena *arena, const CpuTrace *trace) {
    Grid *chart = cycle_chart_new(arena, "Inst", trace->cycles);
    chart->name = "stages";
    chart->caption = tr("The stages of each instruction, cycle by cycle.");
    EACH(row, trace->rows) {
        GridCell *cells = cycle_chart_add(chart, row->text, &row->stages, 1 + row->pass);
        const Range decode = row->stages.at[STAGE_DECODE];
        for (int cycle = decode.least + 1; cycle <= decode.most && cycle < chart->columns; cycle++)
            cells[cycle].note = cpu_stall_reason(arena, trace, row);
        if (row->producer >= 0)
            PUSH(arena, chart->arrows,
                 (GridArrow){1 + row->producer,
                             trace->rows.items[row->producer].stages.at[STAGE_WRITE].least,
                             chart->rows.count - 1, decode.most + 1});
    }
    return chart;
}
