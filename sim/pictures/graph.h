// Dependence graphs laid out by Graphviz. pipegrade-check never refers to this, so never links it.
#pragma once

#include "base/drawing/drawing.h"

// A DiagramLayout. Any thread may call it. NULL if the graph is too large to be worth a picture.
Drawing *graph_draw(Arena *arena, const Diagram *diagram);

// The graph in the DOT language, for those who want to restyle it.
void graph_write_dot(Buffer *out, const Diagram *diagram);
