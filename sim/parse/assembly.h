// RISC assembly in any dialect, or a mix of them.
#pragma once

#include "base/messages/findings.h"
#include "sim/ir/program.h"

// The construct is well formed, but outside what the machine has.
extern const Code CODE_UNSUPPORTED;

// Reports every line that is wrong, and then returns NULL.
Program *assembly_parse(Findings *findings, const Source *source);
