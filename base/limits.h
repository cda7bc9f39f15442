// The limits on input. docs/input.md lists them for users.
#pragma once

enum {
    MEBIBYTE = 1024 * 1024,
    // A hand-written answer is a few kilobytes.
    LIMIT_ANSWER_BYTES = MEBIBYTE,
    // Notebooks and workbooks carry pictures and styles beside the answer.
    LIMIT_CONTAINER_BYTES = 20 * MEBIBYTE,
    LIMIT_UNPACKED_BYTES = 50 * MEBIBYTE,
    // Problems, sets, exercises and rubrics.
    LIMIT_YAML_BYTES = 4 * MEBIBYTE,
    // Parsers recurse, and the stack must outlive any file.
    LIMIT_NESTING = 100,
    // Names, numbers and signs in code or in a graph. Each takes some hundred bytes on its way to a
    // verdict, and the pipeline of the largest kernel has fewer.
    LIMIT_TOKENS = 200 * 1000,
    // Counted, not timed, so that the verdict is the same on every machine.
    LIMIT_SIMULATED_INSTRUCTIONS = 5 * 1000 * 1000,
    // Enough for a linear pattern on the largest answer, and well under a second.
    LIMIT_PATTERN_STEPS = 10 * 1000 * 1000,
    LIMIT_ROSTER_STUDENTS = 100 * 1000,
    // Of one code. Nobody reads more, so later ones are counted but not kept.
    LIMIT_FINDINGS = 200,
};
