#include "sim/cpu/machine.h"

#include "base/text/strings.h"

static const char *const PRESET_NAMES[] = {"didactic-cpu", "ufv-worksheet", "hennessy-patterson",
                                           NULL};
static const Cpu PRESETS[] = {
    {.latency = {2, 2, 3, 5, 12, 1}, .forwarding = true, .branch = BRANCH_DECODE},
    {.latency = {2, 2, 3, 5, 12, 1},
     .forwarding = true,
     .branch = BRANCH_EXECUTE,
     .write_ports = 1},
    {.latency = {2, 2, 4, 4, 12, 1},
     .forwarding = true,
     .branch = BRANCH_PREDICTED,
     .late_store_data = true},
};

static Cpu read_preset(Findings *findings, const Node *name) {
    if (!name)
        return PRESETS[0];
    const StringList names = names_list(findings->arena, PRESET_NAMES);
    return PRESETS[int_max(0, node_to_choice(findings, name, "machine", names))];
}

Cpu cpu_read(Findings *findings, const Node *machine) {
    if (!machine || machine->type == NODE_SCALAR)
        return read_preset(findings, machine);
    const Fields fields = fields_open(findings, machine,
                                      NAMES("base", "latency", "forwarding", "branch",
                                            "delay_slots", "write_ports", "store_data"));
    Cpu cpu = read_preset(findings, fields_get(fields, "base"));
    const Fields latency = fields_open(findings, fields_get(fields, "latency"), UNIT_NAMES);
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        cpu.latency[unit] =
            fields_int(latency, UNIT_NAMES[unit], (Range){1, MOST_LATENCY}, cpu.latency[unit]);
    cpu.forwarding = fields_flag(fields, "forwarding", cpu.forwarding);
    cpu.branch = (BranchRule)fields_choice(
        fields, "branch", NAMES("decode", "execute", "predicted", "delayed"), (int)cpu.branch);
    if (cpu.branch == BRANCH_DELAYED)
        cpu.delay_slots = fields_int(fields, "delay_slots", (Range){1, MOST_DELAY_SLOTS}, 1);
    else if (fields_get(fields, "delay_slots"))
        findings_fail(findings, fields_place(fields, "delay_slots"), "%s",
                      tr("`delay_slots` needs `branch: delayed`"));
    cpu.write_ports =
        fields_choice(fields, "write_ports", NAMES("unlimited", "1"), cpu.write_ports);
    cpu.late_store_data =
        fields_choice(fields, "store_data", NAMES("early", "late"), cpu.late_store_data) == 1;
    return cpu;
}

static void describe_branches(Document *document, const Cpu *cpu) {
    static const char *const rules[] = {
        [BRANCH_DECODE] = TR_LATER("A branch has no E: it leaves D when it could have started one, "
                                   "and the next instruction enters F in the cycle after that "
                                   "last D."),
        [BRANCH_EXECUTE] = TR_LATER("A branch has one cycle of E, and the next instruction enters "
                                    "F in the cycle after it."),
        [BRANCH_PREDICTED] = TR_LATER("A branch has one cycle of E. It is always predicted, so "
                                      "the next instruction is fetched as after any other."),
        [BRANCH_DELAYED] = TR_LATER("A branch has one cycle of E, and the next instruction is "
                                    "fetched as after any other."),
    };
    document_item(document, "%s", tr(rules[cpu->branch]));
    if (cpu->delay_slots)
        document_item(document,
                      tr_plural("The %d instruction after a branch runs whether or not the branch "
                                "is taken (a delay slot).",
                                "The %d instructions after a branch run whether or not the branch "
                                "is taken (delay slots).",
                                cpu->delay_slots),
                      cpu->delay_slots);
}

void cpu_describe(Document *document, const Cpu *cpu) {
    document_item(document, "%s",
                  tr("Instructions go in order through F (fetch), D (decode), E (execute) and W "
                     "(write). Cycles count from 1. Units are pipelined and may finish out of "
                     "order."));
    document_item(document, "%s",
                  tr("An instruction enters F when the one before it enters D, and enters D when "
                     "that one has left D. All stalls happen in D."));
    document_item(document, "%s",
                  cpu->forwarding ? tr("E starts once every source register is ready. With "
                                       "forwarding, that is in the W cycle of its producer.")
                                  : tr("E starts once every source register is ready. There is no "
                                       "forwarding, so that is one cycle after its producer's W."));
    const int *latency = cpu->latency;
    document_item(document,
                  tr("Cycles of E: load %d, store %d, add, subtract and compare %d, multiply %d, "
                     "divide %d; moves, selects and arithmetic on integer registers %d."),
                  latency[UNIT_LOAD], latency[UNIT_STORE], latency[UNIT_ADD], latency[UNIT_MUL],
                  latency[UNIT_DIV], latency[UNIT_INT]);
    document_item(document, "%s", tr("W is the cycle after E. Stores and branches have no W."));
    describe_branches(document, cpu);
    if (cpu->write_ports)
        document_item(document, "%s",
                      tr("Each register file (integer, float) takes one W a cycle. If two would "
                         "meet, the younger instruction waits in D."));
    if (cpu->late_store_data)
        document_item(
            document, "%s",
            tr("A store may start E one cycle before the value that it stores is ready."));
}
