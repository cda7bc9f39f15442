// Writing small workbooks and notebooks.
#pragma once

#include "base/text/buffer.h"

// `members` has a form feed before each member, whose first line is its name.
Bytes zip_of(Arena *arena, Bytes members, bool is_deflated);

// The members of a workbook with the worksheets `First` and `Second`, from what stands inside their
// `sheetData` and inside `sst`. The styles are 1 a date, 2 `mmm/yy`, 3 a percentage, 4 `00000` and
// 5 a time.
const char *workbook_members(Arena *arena, const char *first, const char *second,
                             const char *strings);
// The rows of a table with `;` between its cells, as inline strings.
const char *worksheet_rows(Arena *arena, const char *table);

// `cells` is NULL-terminated. One that starts with `md:` is Markdown.
const char *notebook_of(Arena *arena, const char *const *cells);
