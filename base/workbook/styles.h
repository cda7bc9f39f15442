// A workbook stores dates, times and percentages as plain numbers; a cell's style tells which.
#pragma once

#include "base/text/buffer.h"
#include "base/workbook/zip.h"

typedef enum { SHOWN_PLAIN, SHOWN_PERCENT, SHOWN_DATE, SHOWN_TIME } Shown;

typedef struct {
    Shown shown;
    // A format such as `000000` keeps the leading zeros of a student's number.
    int least_digits;
} NumberStyle;

typedef struct {
    LIST(NumberStyle) cells;
    bool counts_from_1904;
} Styles;

UnpackOutcome styles_read(Arena *arena, Zip *zip, const char *part, Styles *styles);

// Adds a stored number as text in no locale: `7`, `0.5`, `75%`, `2026-03-06`, `3:06`.
void styles_show(Buffer *out, const Styles *styles, int style, const char *stored);
