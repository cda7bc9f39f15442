#pragma once

#include "base/document/document.h"
#include "checker/loop/diagnose/body.h"

// Adds a table of what the loop's registers hold against what they hold in `repaired`: on the last
// pass on which they agree, and on the first few after it.
void registers_explain(Document *document, const Sketch *sketch, LoopBody *repaired);
