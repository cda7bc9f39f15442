// The fuzzer's targets for what `grade` reads besides answers. They run from the project's root.
#pragma once

#include "tests/support/fuzz_targets.h"

// One input is tried as a policy, a ledger, an instant and a duration.
void run_records(Arena *arena, const char *folder, Bytes input);
Inputs records_seeds(Arena *arena);

// One input is tried as a repository's address, the members of an LMS download, and the files of a
// results folder that are read back.
void run_collection(Arena *arena, const char *folder, Bytes input);
Inputs collection_seeds(Arena *arena);

// A pack index's rows, then the pack. Two bytes come first: the count of rows, and their size.
void run_pack(Arena *arena, const char *folder, Bytes input);
Inputs pack_seeds(Arena *arena);
