// Which character separates a table's cells.
#pragma once

#include "base/text/source.h"

// The separator that Excel's `sep=;` line declares, or '\0' if this is no such line.
char separator_declared(const char *line);
char separator_detect(const Source *source);

// A row that was typed into one cell of a spreadsheet is saved as `"a;b;c"`. Returns the length of
// such a line, or 0.
int quoted_row_length(const char *line);
