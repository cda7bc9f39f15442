// The student's program: `pipegrade check` alone, linked statically, with no solver and no git.
#include "cli/common/command.h"
#include "cli/common/console.h"

extern const Command check_command;

int main(int count, char **arguments) {
    console_start();
    return (int)command_run(&check_command, "pipegrade-check", count - 1, arguments + 1);
}
