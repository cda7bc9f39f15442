// Excel's .xlsx, as Excel, LibreOffice, Google Sheets and pandas save it.
#pragma once

#include "base/messages/findings.h"

typedef struct {
    size_t unpacked;
    // Of all the worksheets together. One that does not fit is left out, with a warning.
    size_t text;
} WorkbookLimits;

// Whether the bytes are a zip file, whatever their name.
bool workbook_has_signature(Bytes bytes);

// The worksheets that are neither hidden nor empty, in order, each with `is_sheet` set and its name
// in `part`. Returns false after an error.
bool workbook_read(Findings *findings, const char *name, Bytes bytes, WorkbookLimits limits,
                   SourceList *sheets);

// An instructor's table, for table_read: a text file of at most `limit` bytes, or the first
// worksheet of a workbook. NULL after an error.
const Source *table_file_read_source(Findings *findings, const char *path, size_t limit);
