// The steps that the keys of the modulo kinds share.
#pragma once

#include "base/document/document.h"
#include "generator/modulo/search/least.h"
#include "sim/modulo/problems.h"

// Each unit's share, and the graph with its critical cycle. Returns the table of units.
const Grid *modulo_explain_bounds(Document *steps, const ModuloGraph *graph,
                                  const IiBounds *bounds);
// Why each lower II is impossible, and how the schedule was found.
void modulo_explain_search(Document *steps, const ModuloGraph *graph, const LeastIi *least,
                           int conflicts);
// The starts, the reservation table and the overlapped iterations.
void modulo_explain_schedule(Document *steps, const ModuloGraph *graph,
                             const ModuloSchedule *schedule);
// All three, then the lifetimes, and for a kernel its code in each style.
void modulo_explain_all(Document *steps, const ModuloProblem *problem, const LeastIi *least);
