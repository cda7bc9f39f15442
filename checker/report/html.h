// The report as a web page.
#pragma once

#include "base/drawing/drawing.h"
#include "checker/report/report.h"

// The full program calls this once as it starts. Without it, pages show graphs as tables.
void report_use_layout(DiagramLayout layout);

void report_write_html(Buffer *out, const Report *report, bool colour);
