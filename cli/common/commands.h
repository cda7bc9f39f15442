// Every command of the full program.
#pragma once

#include "cli/common/command.h"

// NULL-terminated, in order of name. The build writes it from the files in cli/commands/.
extern const Command *const COMMANDS[];
