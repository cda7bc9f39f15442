// What Graphviz is given to lay out. Empty boxes stand for all text, so that no font matters. Every
// edge leads down, since Graphviz can corrupt its heap on labelled edges that run level or up.
#pragma once

#include "base/drawing/drawing.h"

// Node i is `n<i>`, and the name of level k is `level<k>`. Arc i is the edge `a<i>`; within one
// level it dips through a node `via<i>`, which holds its label, and its second half is `b<i>`.
const char *skeleton_of(Arena *arena, const Diagram *diagram);

// The levels that the diagram gives its nodes, in order.
IntList skeleton_levels(Arena *arena, const Diagram *diagram);
const char *skeleton_level_label(Arena *arena, int level);
Point skeleton_node_size(Arena *arena, const DiagramNode *node);
