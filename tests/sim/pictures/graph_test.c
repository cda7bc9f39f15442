#include "sim/pictures/graph.h"
#include "tests/support/support.h"

TestSuite(graph_picture, .timeout = 300);

// With loops on one node, arcs within a level, repeated arcs and arcs that lead back up.
static Diagram random_diagram(Random *random, int count, bool has_levels) {
    Diagram diagram = {0};
    for (int i = 0; i < count; i++)
        PUSH(test_arena(), diagram.nodes,
             (DiagramNode){text_of("op%d", i), has_levels ? 1 + random_below(random, 5) : 0, i});
    for (int i = 0; i < count * 3 / 2; i++) {
        DiagramArc arc = {.from = random_below(random, count)};
        arc.to = random_below(random, count);
        arc.label = random_chance(random, 60) ? "(1, 3)" : NULL;
        arc.is_carried = arc.to <= arc.from;
        PUSH(test_arena(), diagram.arcs, arc);
    }
    return diagram;
}

static int count_shapes(const Drawing *drawing, ShapeType type) {
    int count = 0;
    EACH(shape, drawing->shapes)
        count += shape->type == type;
    return count;
}

static void assert_placed(const Diagram *diagram, const Drawing *drawing) {
    LIST(const Point *) boxes = {0};
    EACH(shape, drawing->shapes)
        if (shape->type == SHAPE_BOX)
            PUSH(test_arena(), boxes, shape->points.items);
    cr_assert(boxes.count == diagram->nodes.count);
    bool is_right = true;
    for (int i = 0; i < boxes.count; i++) {
        for (int k = 0; k < i; k++) {
            const Point *a = boxes.items[i];
            const Point *b = boxes.items[k];
            const int gap = diagram->nodes.items[i].level - diagram->nodes.items[k].level;
            is_right &=
                a[1].x <= b[0].x || b[1].x <= a[0].x || a[1].y <= b[0].y || b[1].y <= a[0].y;
            is_right &= !diagram->nodes.items[i].level ||
                        (gap ? (gap > 0) == (a[0].y > b[0].y) : a[0].y == b[0].y);
        }
    }
    cr_assert(is_right);
}

Test(graph_picture, nodes_keep_their_levels_and_every_arc_has_a_head) {
    Random random = {11};
    for (int round = 0; round < 300; round++) {
        const Diagram diagram = random_diagram(&random, 1 + round % 16, round % 3);
        const Drawing *drawing = graph_draw(test_arena(), &diagram);
        cr_assert(drawing, "round %d", round);
        assert_placed(&diagram, drawing);
        cr_assert(count_shapes(drawing, SHAPE_HEAD) == diagram.arcs.count, "round %d", round);
    }
}

Test(graph_picture, a_huge_graph_is_left_to_a_table) {
    const Diagram diagram = random_diagram(&(Random){1}, 5000, true);
    cr_assert(!graph_draw(test_arena(), &diagram));
}

Test(graph_picture, dot_reads_a_label_back_as_it_was) {
    Diagram diagram = {0};
    PUSH(test_arena(), diagram.nodes, (DiagramNode){"a\"]; b [x=\\N &lt;", 1, 1});
    PUSH(test_arena(), diagram.nodes, (DiagramNode){"c", 2, 0});
    PUSH(test_arena(), diagram.arcs, (DiagramArc){0, 1, "(0, 2)", true, false});
    Buffer dot = {.arena = test_arena()};
    graph_write_dot(&dot, &diagram);
    scratch_write("graph.dot", buffer_text(&dot));
    const Run done = run("dot -Tsvg graph.dot");
    assert_status(done, 0);
    assert_has(done.out, ">a&quot;]; b [x=\\N &amp;lt;</text>");
    assert_has(done.out, ">(0, 2)</text>");
}
