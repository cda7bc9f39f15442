// What each cause means, for `pipegrade explain` and the manual.
#include "checker/loop/diagnose/causes.h"

const Code CODE_MISSING_PROLOGUE = {
    "missing-prologue",
    TR_LATER("The first pass of the loop finishes iterations that must have been started before "
             "it. The prologue "
             "does that: it is the loop's body repeated, each time with one more stage, and with "
             "no store."),
    "for i in range(N-2):\n    v[i] = f2\n    f2 = f1 + f1\n    f1 = v[i+2]",
};

const Code CODE_MISSING_EPILOGUE = {
    "missing-epilogue",
    TR_LATER("When the loop ends, the last iterations are still under way. The epilogue finishes "
             "them: it is the "
             "loop's body repeated, each time with one stage fewer, and with no load."),
    "for i in range(N-2):\n    v[i] = f2\n    f2 = f1 + f1\n    f1 = v[i+2]\n# and nothing more",
};

const Code CODE_MISSING_RENAME = {
    "missing-rename",
    TR_LATER("In the plain loop one register can hold an iteration's values one after another. In "
             "a pipeline they "
             "are alive at once, for different iterations, so each needs a register of its own."),
    "v[i] = f3\nf3 = f3 + f3\nf3 = v[i+2]",
};

const Code CODE_MISSING_BALANCE = {
    "missing-balance",
    TR_LATER("A register is written on every pass, so its value lasts one pass. An arc of the "
             "dependence graph "
             "that crosses k levels needs k - 1 moves, which hand the value on until it is used."),
    "f3 = f2 + f1\nf2 = f1 * f1\nf1 = v[i+3]",
};

const Code CODE_WRONG_OFFSET = {
    "wrong-offset",
    TR_LATER("A load or store touches another element than its iteration's. In a pipeline of k "
             "stages, the load "
             "works k - 1 iterations ahead of the store. In assembly, offsets count bytes."),
    "v[i] = f2\nf2 = f1 + f1\nf1 = v[i]",
};

const Code CODE_WRONG_TRIP_COUNT = {
    "wrong-trip-count",
    TR_LATER("The loop starts, stops or steps wrongly. A pipeline of k stages makes k - 1 passes "
             "fewer than the "
             "kernel has iterations, because the prologue and the epilogue do the rest."),
    "for i in range(N):\n    v[i] = f2\n    f2 = f1 + f1\n    f1 = v[i+2]",
};

const Code CODE_WRONG_ORDER = {
    "wrong-order",
    TR_LATER("A register is read after it has been overwritten, or before it has been written. "
             "Write the loop back "
             "to front: the oldest iteration's store first, and the newest one's load last."),
    "f1 = v[i+2]\nf2 = f1 + f1\nv[i] = f2",
};

const Code CODE_WRONG_OPERATION = {
    "wrong-operation",
    TR_LATER("One line has the wrong operator, register or number, or is missing. Compare it with "
             "the operation of "
             "the kernel that it stands for."),
    "f3 = f2 * f4",
};
