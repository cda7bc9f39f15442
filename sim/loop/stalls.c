#include "sim/loop/stalls.h"

void stalls_explain(Document *document, const Cpu *cpu, const Program *program, IntList pass) {
    enum { SETTLING_PASSES = 3, MOST_SHOWN = 40, LONGEST_PASS = 10000 };
    Arena *arena = document->arena;
    if (pass.count > LONGEST_PASS)
        return;
    IntList order = {0};
    for (int i = 0; i < (SETTLING_PASSES + 1) * pass.count; i++)
        PUSH(arena, order, pass.items[i % pass.count]);
    const CpuTrace trace = cpu_trace(arena, cpu, program, order);
    int shown = 0;
    for (int i = SETTLING_PASSES * pass.count; i < order.count && shown < MOST_SHOWN; i++) {
        const char *reason = cpu_stall_reason(arena, &trace, &trace.rows.items[i]);
        shown += reason != NULL;
        if (reason)
            document_item(document, "%s", reason);
    }
    if (!shown)
        document_item(document, "%s", tr("No instruction of the loop waits."));
}
