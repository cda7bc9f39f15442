#include "base/messages/catalogue.h"
#include "base/text/escape.h"
#include "sim/pictures/graph.h"

enum { NODE_HEIGHT = 28, NODE_PADDING = 18, LABEL_PADDING = 8, POINTS_PER_INCH = 72 };

IntList graph_levels(Arena *arena, const Diagram *diagram) {
    IntList levels = {0};
    EACH(node, diagram->nodes)
        if (node->level && int_list_find(levels, node->level) < 0)
            PUSH(arena, levels, node->level);
    int_list_sort(&levels);
    return levels;
}

const char *graph_level_label(Arena *arena, int level) {
    return arena_printf(arena, tr("level %d"), level);
}

Point graph_node_size(Arena *arena, const DiagramNode *node) {
    return (Point){drawing_text_width(drawing_label(arena, node->label)) + NODE_PADDING,
                   NODE_HEIGHT};
}

static void write_label(Buffer *out, const char *text) {
    Buffer clean = {.arena = out->arena};
    escape_terminal(&clean, text);
    buffer_add(out, "label=\"");
    for (const char *at = buffer_text(&clean); *at; at++) {
        buffer_add(out, *at == '"' || *at == '\\' ? "\\" : "");
        buffer_add_char(out, *at);
        buffer_add(out, *at == '&' ? "amp;" : "");
    }
    buffer_add_char(out, '"');
}

static void write_size(Buffer *out, Point size) {
    buffer_printf(out, "width=%.3f, height=%.3f", (double)size.x / POINTS_PER_INCH,
                  (double)size.y / POINTS_PER_INCH);
}

// A column of the levels' names, joined by unseen arcs, holds each level in its place.
static void write_levels(Buffer *out, const Diagram *diagram, bool has_text) {
    const IntList levels = graph_levels(out->arena, diagram);
    EACH(level, levels) {
        const char *label = graph_level_label(out->arena, *level);
        buffer_printf(out, "  {rank=same; level%d [", *level);
        if (has_text)
            write_label(out, label);
        else
            write_size(out, (Point){drawing_text_width(label), NODE_HEIGHT});
        buffer_add(out, has_text ? ", shape=plaintext];" : "];");
        for (int i = 0; i < diagram->nodes.count; i++)
            if (diagram->nodes.items[i].level == *level)
                buffer_printf(out, " n%d;", i);
        buffer_add(out, "}\n");
        if (level > levels.items)
            buffer_printf(out, "  level%d -> level%d [style=invis, weight=100];\n", level[-1],
                          *level);
    }
}

// An arc that does not lead down must not pull its ends out of their levels.
static bool shapes_levels(const Diagram *diagram, const DiagramArc *arc) {
    const int from = diagram->nodes.items[arc->from].level;
    const int to = diagram->nodes.items[arc->to].level;
    return from && to ? from < to : !arc->is_carried;
}

void graph_write_dot(Buffer *out, const Diagram *diagram) {
    buffer_add(out, "digraph dependences {\n  node [shape=box, fontname=monospace];\n"
                    "  edge [fontname=monospace];\n");
    write_levels(out, diagram, true);
    for (int i = 0; i < diagram->nodes.count; i++) {
        const DiagramNode *node = &diagram->nodes.items[i];
        buffer_printf(out, "  n%d [", i);
        write_label(out, node->label);
        if (node->colour)
            buffer_printf(out, ", style=filled, fillcolor=\"#%06x\"", palette_colour(node->colour));
        buffer_add(out, "];\n");
    }
    EACH(arc, diagram->arcs) {
        buffer_printf(out, "  n%d -> n%d [", arc->from, arc->to);
        write_label(out, arc->label ? arc->label : "");
        buffer_printf(out, "%s%s%s];\n", arc->is_marked ? ", color=\"#b5400a\", penwidth=2.5" : "",
                      arc->is_carried ? ", style=dashed" : "",
                      shapes_levels(diagram, arc) ? "" : ", constraint=false");
    }
    buffer_add(out, "}\n");
}

void graph_write_skeleton(Buffer *out, const Diagram *diagram) {
    Arena *arena = out->arena;
    buffer_add(out, "digraph {\n  ranksep=0.45; nodesep=0.3;\n"
                    "  node [shape=box, fixedsize=true, label=\"\"];\n");
    write_levels(out, diagram, false);
    for (int i = 0; i < diagram->nodes.count; i++) {
        buffer_printf(out, "  n%d [", i);
        write_size(out, graph_node_size(arena, &diagram->nodes.items[i]));
        buffer_add(out, "];\n");
    }
    for (int i = 0; i < diagram->arcs.count; i++) {
        const DiagramArc *arc = &diagram->arcs.items[i];
        buffer_printf(out, "  n%d -> n%d [key=a%d%s", arc->from, arc->to, i,
                      shapes_levels(diagram, arc) ? "" : ", constraint=false");
        if (arc->label && *arc->label)
            buffer_printf(out,
                          ", label=<<table border=\"0\" cellpadding=\"0\" cellspacing=\"0\"><tr>"
                          "<td width=\"%d\" height=\"%d\"></td></tr></table>>",
                          drawing_text_width(drawing_label(arena, arc->label)) + LABEL_PADDING,
                          LINE_HEIGHT);
        buffer_add(out, "];\n");
    }
    buffer_add(out, "}\n");
}
