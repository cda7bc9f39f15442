#pragma once

#include "base/document/document.h"
#include "checker/loop/diagnose/body.h"

// Adds a table of what each of the loop's registers holds after the prologue and after each of the
// first passes, against what it holds in `repaired`.
void registers_explain(Document *document, const Sketch *sketch, LoopBody *repaired);
