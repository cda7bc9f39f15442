#include "generator/loop/worked.h"

#include "base/text/strings.h"
#include "sim/loop/runner.h"
#include "sim/loop/spelling.h"
#include "sim/loop/stalls.h"

static const Routine *parse_own(Arena *arena, const LoopProblem *problem, const char *code) {
    Findings findings = {.arena = arena};
    return routine_parse(&findings, problem, source_new(arena, "key", code));
}

// Our own code has one loop, and nothing that branches inside it.
static IntList loop_pass(Arena *arena, const Routine *routine) {
    const InstructionList list = routine->program->instructions;
    IntList pass = {0};
    for (int branch = 0; branch < list.count; branch++)
        if (instruction_branches(&list.items[branch]) && list.items[branch].target <= branch)
            for (int at = list.items[branch].target; at <= branch + routine->delay_slots; at++)
                if (!list.items[at].is_free)
                    PUSH(arena, pass, at);
    return pass;
}

Grid *worked_trace(Arena *arena, const LoopProblem *problem, const char *code) {
    enum { MOST_ROWS = 200 };
    const Routine *routine = parse_own(arena, problem, code);
    int64_t budget = 10 * MOST_ROWS;
    const Execution run =
        routine_run(arena, routine, &(Conditions){.n = loop_size_for(problem, 0)}, &budget);
    IntList order = {0};
    for (int i = 0; i < run.steps.count && i < MOST_ROWS; i++)
        PUSH(arena, order, run.steps.items[i].instruction);
    const CpuTrace trace = cpu_trace(arena, &problem->cpu, routine->program, order);
    return cpu_trace_table(arena, &trace, true);
}

static void add_code_and_stalls(Document *steps, const LoopProblem *problem, const char *code) {
    const Routine *routine = parse_own(steps->arena, problem, code);
    document_code(steps, dialect_language(problem->dialect), code);
    stalls_explain(steps, &problem->cpu, routine->program, loop_pass(steps->arena, routine));
}

// The loop's lines of one stage, with their elements on `pass`, counted from the prologue's first.
static const char *stage_text(Arena *arena, const Kernel *kernel, const Listing *listing,
                              IntList stages, int stage, int pass) {
    Buffer text = {.arena = arena};
    for (int line = 0; line < listing->body.count; line++) {
        const Instruction *instruction = &listing->body.items[line];
        if (stages.items[line] != stage)
            continue;
        const char *element = spell_element(
            arena, kernel->arrays.items[instruction->address.array].name, NULL,
            kernel_index(kernel, pass - listing->left_over) + instruction->address.offset);
        buffer_join(&text, "; ", spell_python(arena, listing->program, instruction, element));
    }
    return buffer_text(&text);
}

// As many iterations as fill the pipeline once, so that the loop is the one full row.
static Grid *overlap_chart(Arena *arena, const LoopProblem *problem, const Overlap *overlap) {
    const int depth = overlap->depth;
    const Listing listing = overlap_listing(arena, problem, overlap);
    const IntList stages = overlap_line_stages(arena, problem, overlap);
    Grid *chart = grid_new(arena, GRID_TIME_DOWN, 1 + depth);
    chart->name = "overlap";
    chart->caption = tr("Each iteration starts one pass after the one before. The full row, read "
                        "across, is the loop.");
    GridCell *headings = grid_add_row(chart);
    headings[0].text = tr("Pass");
    for (int iteration = 0; iteration < depth; iteration++)
        headings[1 + iteration].text = arena_printf(arena, "%s = %d", problem->kernel->index,
                                                    kernel_index(problem->kernel, iteration));
    for (int pass = 0; pass < 2 * depth - 1; pass++) {
        GridCell *cells = grid_add_row(chart);
        cells[0].text = arena_printf(arena, "%d", pass + 1);
        for (int iteration = int_max(0, pass - depth + 1); iteration <= pass && iteration < depth;
             iteration++)
            cells[1 + iteration] = (GridCell){.text = stage_text(arena, problem->kernel, &listing,
                                                                 stages, pass - iteration, pass),
                                              .colour = 1 + iteration};
    }
    PUSH(arena, chart->outlines, (Outline){tr("prologue"), {1, depth - 1}, {1, depth - 1}});
    PUSH(arena, chart->outlines, (Outline){tr("loop"), {depth, depth}, {1, depth}});
    PUSH(arena, chart->outlines, (Outline){tr("epilogue"), {depth + 1, 2 * depth - 1}, {2, depth}});
    return chart;
}

static void add_method(Document *steps, const LoopProblem *problem, const Overlap *overlap,
                       bool is_by_levels) {
    if (!is_by_levels)
        document_paragraph(steps,
                           tr("A stage for each level would be slower here. Instead, each "
                              "operation comes only as much later as its inputs "
                              "take, which gives %d stages."),
                           overlap->depth);
    else if (overlap->depth == problem->graph.depth)
        document_paragraph(
            steps,
            tr("The graph has %d levels, so that many iterations overlap, one in each level."),
            overlap->depth);
    else
        document_paragraph(steps,
                           tr("Each level is a stage, except that a recurrence must stay within "
                              "one, and that the smallest N must have "
                              "room for them all. That gives %d stages."),
                           overlap->depth);
    if (overlap->moves != graph_moves(&problem->graph, problem->graph.levels))
        document_paragraph(steps, "%s",
                           tr("The moves on the graph's arcs are those of a stage for each level, "
                              "so this pipeline's differ."));
    if (overlap->moves)
        document_paragraph(
            steps,
            tr_plural(
                "A register is written again on every pass, so a value that is needed for longer "
                "is copied: %d balancing move.",
                "A register is written again on every pass, so a value that is needed for longer "
                "is copied, once for "
                "each further pass: %d balancing moves. Readers of one value share its copies.",
                overlap->moves),
            overlap->moves);
    else
        document_paragraph(steps, "%s",
                           tr("Every value is used before its register is written again, so no "
                              "balancing move is needed."));
}

void worked_add_steps(Document *steps, const LoopProblem *problem, const Overlap *overlap,
                      bool is_by_levels, const char *answer) {
    Arena *arena = steps->arena;
    const Listing plain = listing_plain(arena, problem);
    document_heading(steps, 3, "%s", tr("The plain loop"));
    document_paragraph(steps, tr("With a register for each value, an iteration takes %s cycles."),
                       text_number(arena, problem->plain_cycles));
    add_code_and_stalls(steps, problem, listing_write(arena, problem, &plain, problem->dialect));
    document_heading(steps, 3, "%s", tr("Stages and balancing"));
    document_diagram(steps, graph_diagram(arena, problem->kernel, &problem->graph));
    add_method(steps, problem, overlap, is_by_levels);
    document_grid(steps, overlap_chart(arena, problem, overlap));
    document_heading(steps, 3, "%s", tr("The pipelined loop"));
    document_paragraph(steps,
                       tr("The prologue fills the stages and the epilogue drains them. The loop "
                          "reads each register before it writes it "
                          "again, and takes %s cycles an iteration."),
                       text_number(arena, overlap->cycles));
    add_code_and_stalls(steps, problem, answer);
}
