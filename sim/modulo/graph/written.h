// Graphs that a problem file writes out.
#pragma once

#include "sim/modulo/graph/graph.h"

// Reads `operations` and `arcs` into a graph that has its machine. Without `needs_units`, an
// operation may book nothing.
void modulo_read_written(Fields problem, bool needs_units, ModuloGraph *graph);
