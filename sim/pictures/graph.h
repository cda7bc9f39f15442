// Dependence graphs laid out by Graphviz. pipegrade-check never refers to this, so never links it.
#pragma once

#include "base/drawing/drawing.h"

// A DiagramLayout. Any thread may call it. NULL if the graph is too large to be worth a picture.
Drawing *graph_draw(Arena *arena, const Diagram *diagram);

// The graph in the DOT language, for those who want to restyle it.
void graph_write_dot(Buffer *out, const Diagram *diagram);
// The same graph with empty boxes for its text, so that its layout depends on no font.
void graph_write_skeleton(Buffer *out, const Diagram *diagram);

// The levels that hold a node, in order.
IntList graph_levels(Arena *arena, const Diagram *diagram);
const char *graph_level_label(Arena *arena, int level);
Point graph_node_size(Arena *arena, const DiagramNode *node);
