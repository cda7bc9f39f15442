// libFuzzer's entry points. `make fuzz` names the target, and a folder to work in.
#include "base/system/files.h"
#include "base/text/strings.h"
#include "tests/support/fuzz_targets.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const FuzzTarget *target = FUZZ_TARGETS;
static const char *folder;

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    (void)count, (void)arguments;
    const char *name = getenv("FUZZ_TARGET");
    folder = getenv("FUZZ_FOLDER");
    while (name && target->name && !text_equals(target->name, name))
        target++;
    if (!name || !folder || !target->name) {
        fputs("set FUZZ_TARGET to a target's name, and FUZZ_FOLDER to a scratch folder\n", stderr);
        exit(2);
    }
    Findings findings = {.arena = arena_new()};
    const Inputs seeds = getenv("FUZZ_SEEDS") ? target->seeds(findings.arena) : (Inputs){0};
    for (int i = 0; i < seeds.count; i++)
        file_write(&findings, arena_printf(findings.arena, "%s/found/seed-%d", folder, i),
                   seeds.items[i]);
    arena_free(findings.arena);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena *arena = arena_new();
    target->run(arena, folder, (Bytes){arena_text(arena, (const char *)data, size), size});
    arena_free(arena);
    return 0;
}
