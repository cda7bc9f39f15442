#include "sim/pictures/graph.h"

#include "base/messages/catalogue.h"
#include "sim/pictures/skeleton.h"

#include <graphviz/gvc.h>
#include <math.h>
#include <pthread.h>

// Graphviz loses a little memory with each layout, which is not ours to mend.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define IGNORE_LEAKS(ignore) ((ignore) ? __lsan_disable() : __lsan_enable())
#else
#define IGNORE_LEAKS(ignore) ((void)0)
#endif

// Layout takes more than linear time, and a larger graph reads better as a table.
enum { MOST_NODES = 80, MOST_ARCS = 200 };

// Graphviz keeps its state in globals.
static pthread_mutex_t graphviz_lock = PTHREAD_MUTEX_INITIALIZER;
static GVC_t *graphviz;

typedef struct {
    Drawing *drawing;
    const Diagram *diagram;
    Agraph_t *graph;
} Layout;

static Point to_point(const Layout *layout, pointf point) {
    const boxf bounds = GD_bb(layout->graph);
    return (Point){MARGIN + (int)lround(point.x - bounds.LL.x),
                   MARGIN + (int)lround(bounds.UR.y - point.y)};
}

static Agnode_t *find_node(const Layout *layout, const char *prefix, int number) {
    return agnode(layout->graph, arena_printf(layout->drawing->arena, "%s%d", prefix, number), 0);
}

static void draw_node(const Layout *layout, int index) {
    Drawing *drawing = layout->drawing;
    const DiagramNode *node = &layout->diagram->nodes.items[index];
    const Point centre = to_point(layout, ND_coord(find_node(layout, "n", index)));
    const Point size = skeleton_node_size(drawing->arena, node);
    drawing_box(drawing, PEN_PLAIN, (Point){centre.x - size.x / 2, centre.y - size.y / 2}, size)
        ->colour = node->colour;
    drawing_text(drawing, node->colour ? PEN_ON_COLOUR : PEN_PLAIN, centre, ALIGN_MIDDLE,
                 drawing_label(drawing->arena, node->label));
}

static void draw_curve(const Layout *layout, const DiagramArc *arc, const bezier *curve) {
    Drawing *drawing = layout->drawing;
    const Pen pen = arc->is_marked ? PEN_MARKED : PEN_PLAIN;
    PointList points = {0};
    for (int i = 0; i < (int)curve->size; i++)
        PUSH(drawing->arena, points, to_point(layout, curve->list[i]));
    if (!points.count)
        return;
    drawing_add(drawing, SHAPE_CURVE, pen, points.items, points.count)->is_dashed = arc->is_carried;
    if (curve->eflag)
        drawing_head(drawing, pen, LAST(points), to_point(layout, curve->ep));
    if (curve->sflag)
        drawing_head(drawing, pen, points.items[0], to_point(layout, curve->sp));
}

// Returns NULL if Graphviz found no way for the edge.
static Agedge_t *draw_edge(const Layout *layout, const char *prefix, int index, Agnode_t *one,
                           Agnode_t *other) {
    char *key = arena_printf(layout->drawing->arena, "%s%d", prefix, index);
    Agedge_t *edge = agedge(layout->graph, one, other, key, 0);
    edge = edge ? edge : agedge(layout->graph, other, one, key, 0);
    if (!edge || !ED_spl(edge))
        return NULL;
    for (int i = 0; i < (int)ED_spl(edge)->size; i++)
        draw_curve(layout, &layout->diagram->arcs.items[index], &ED_spl(edge)->list[i]);
    return edge;
}

static bool draw_arc(const Layout *layout, int index) {
    const DiagramArc *arc = &layout->diagram->arcs.items[index];
    Agnode_t *to = find_node(layout, "n", arc->to);
    Agnode_t *via = find_node(layout, "via", index);
    Agedge_t *edge =
        draw_edge(layout, "a", index, find_node(layout, "n", arc->from), via ? via : to);
    if (!edge || (via && !draw_edge(layout, "b", index, to, via)))
        return false;
    if (arc->label && *arc->label && (via || ED_label(edge)))
        drawing_text(layout->drawing, arc->is_marked ? PEN_MARKED : PEN_PLAIN,
                     to_point(layout, via ? ND_coord(via) : ED_label(edge)->pos), ALIGN_MIDDLE,
                     drawing_label(layout->drawing->arena, arc->label));
    return true;
}

static bool draw_layout(const Layout *layout) {
    Drawing *drawing = layout->drawing;
    const boxf bounds = GD_bb(layout->graph);
    const Point end = to_point(layout, (pointf){bounds.UR.x, bounds.LL.y});
    drawing->width = end.x + MARGIN;
    drawing->height = end.y + MARGIN;
    const IntList levels = skeleton_levels(drawing->arena, layout->diagram);
    EACH(level, levels)
        drawing_text(drawing, PEN_IDLE,
                     to_point(layout, ND_coord(find_node(layout, "level", *level))), ALIGN_MIDDLE,
                     skeleton_level_label(drawing->arena, *level));
    for (int i = 0; i < layout->diagram->nodes.count; i++)
        draw_node(layout, i);
    bool has_carried = false;
    for (int i = 0; i < layout->diagram->arcs.count; i++) {
        has_carried |= layout->diagram->arcs.items[i].is_carried;
        if (!draw_arc(layout, i))
            return false;
    }
    if (has_carried)
        PUSH(drawing->arena, drawing->legend, tr("A dashed arc leads to a later iteration."));
    return true;
}

static bool lay_out(Drawing *drawing, const Diagram *diagram, const char *skeleton) {
    if (!graphviz) {
        agseterr(AGMAX);
        graphviz = gvContext();
    }
    Agraph_t *graph = agmemread(skeleton);
    if (!graph)
        return false;
    bool is_drawn = false;
    if (gvLayout(graphviz, graph, "dot") == 0) {
        is_drawn = draw_layout(&(Layout){drawing, diagram, graph});
        gvFreeLayout(graphviz, graph);
    }
    agclose(graph);
    return is_drawn;
}

Drawing *graph_draw(Arena *arena, const Diagram *diagram) {
    if (!diagram->nodes.count || diagram->nodes.count > MOST_NODES ||
        diagram->arcs.count > MOST_ARCS)
        return NULL;
    const char *skeleton = skeleton_of(arena, diagram);
    Drawing *drawing = NEW(arena, Drawing);
    *drawing = (Drawing){.arena = arena, .caption = diagram->caption};
    pthread_mutex_lock(&graphviz_lock);
    IGNORE_LEAKS(true);
    const bool is_drawn = lay_out(drawing, diagram, skeleton);
    IGNORE_LEAKS(false);
    pthread_mutex_unlock(&graphviz_lock);
    return is_drawn ? drawing : NULL;
}
