// One series as a line or as bars, over axes that start at zero.
#include "base/drawing/drawing.h"
#include "base/text/strings.h"

#include <math.h>

enum { PLOT_WIDTH = 520, PLOT_HEIGHT = 220, TOP = 44, TICK = 5, MOST_TICKS = 8 };

typedef struct {
    double least;
    double most;
    double tick;
} Axis;

typedef struct {
    Drawing *drawing;
    Axis x;
    Axis y;
    int left;
} Frame;

// The least of 1, 2, 5, 10, ... times `unit` that needs no more than MOST_TICKS.
static double round_tick(double span, double unit) {
    static const int factors[] = {1, 2, 5};
    for (int i = 0;; i++) {
        const double tick = unit * factors[i % COUNT_OF(factors)];
        if (!(span > tick * MOST_TICKS))
            return tick;
        unit *= i % COUNT_OF(factors) == 2 ? 10 : 1;
    }
}

// Ticks fall on points, so that block sizes read 128, 256, ... and not 200, 400, ...
static Axis x_axis(const Plot *plot) {
    const PlotPoint *points = plot->points.items;
    const double gap =
        plot->points.count > 1 && points[1].x > points[0].x ? points[1].x - points[0].x : 1;
    Axis axis = {fmin(0, points[0].x), fmax(gap, LAST(plot->points).x), gap};
    if (plot->is_bars)
        axis = (Axis){points[0].x - gap / 2, LAST(plot->points).x + gap / 2, gap};
    while (axis.most - axis.least > axis.tick * (MOST_TICKS + 4))
        axis.tick *= 2;
    return axis;
}

static Axis y_axis(const Plot *plot) {
    double most = 0;
    bool is_whole = true;
    EACH(point, plot->points) {
        most = fmax(most, point->y);
        is_whole &= point->y == floor(point->y);
    }
    const double tick = round_tick(most, is_whole ? 1 : 0.01);
    return (Axis){0, fmax(1, ceil(most / tick - 1e-9)) * tick, tick};
}

static Point locate(const Frame *frame, double x, double y) {
    const double across = (x - frame->x.least) / (frame->x.most - frame->x.least);
    return (Point){frame->left + (int)lround(across * PLOT_WIDTH),
                   TOP + PLOT_HEIGHT - (int)lround(fmax(0, y) / frame->y.most * PLOT_HEIGHT)};
}

static void draw_axes(const Frame *frame, const Plot *plot) {
    Drawing *drawing = frame->drawing;
    for (int i = 0; i * frame->y.tick <= frame->y.most + 1e-9; i++) {
        const Point at = locate(frame, frame->x.least, i * frame->y.tick);
        drawing_line(drawing, i ? PEN_FAINT : PEN_PLAIN, at, (Point){at.x + PLOT_WIDTH, at.y});
        drawing_text(drawing, PEN_PLAIN, (Point){at.x - 2 * TICK, at.y}, ALIGN_END,
                     text_number(drawing->arena, i * frame->y.tick));
    }
    const double first = plot->is_bars ? plot->points.items[0].x : frame->x.least;
    for (int i = 0; first + i * frame->x.tick <= frame->x.most + 1e-9; i++) {
        const Point at = locate(frame, first + i * frame->x.tick, 0);
        drawing_line(drawing, PEN_PLAIN, at, (Point){at.x, at.y + TICK});
        drawing_text(drawing, PEN_PLAIN, (Point){at.x, at.y + LINE_HEIGHT}, ALIGN_MIDDLE,
                     text_number(drawing->arena, first + i * frame->x.tick));
    }
    drawing_text(drawing, PEN_STRONG, (Point){MARGIN, LINE_HEIGHT}, ALIGN_START,
                 drawing_label(drawing->arena, plot->y_label));
    drawing_text(drawing, PEN_STRONG,
                 (Point){frame->left + PLOT_WIDTH / 2, TOP + PLOT_HEIGHT + 2 * LINE_HEIGHT + TICK},
                 ALIGN_MIDDLE, drawing_label(drawing->arena, plot->x_label));
}

static void draw_bars(const Frame *frame, const Plot *plot) {
    const int width = int_max(1, PLOT_WIDTH / plot->points.count * 4 / 5);
    EACH(point, plot->points) {
        const Point top = locate(frame, point->x, point->y);
        if (point->y > 0)
            drawing_box(frame->drawing, PEN_PLAIN, (Point){top.x - width / 2, top.y},
                        (Point){width, TOP + PLOT_HEIGHT - top.y})
                ->colour = point->is_marked ? 3 : 1;
    }
}

static void draw_series(const Frame *frame, const Plot *plot) {
    Drawing *drawing = frame->drawing;
    PointList line = {0};
    EACH(point, plot->points)
        PUSH(drawing->arena, line, locate(frame, point->x, point->y));
    drawing_add(drawing, SHAPE_LINE, PEN_STRONG, line.items, line.count);
    for (int i = 0; i < line.count; i++) {
        const Point *at = &line.items[i];
        const bool is_marked = plot->points.items[i].is_marked;
        if (is_marked)
            drawing_line(drawing, PEN_MARKED, *at, (Point){at->x, TOP + PLOT_HEIGHT})->is_dashed =
                true;
        drawing_add(drawing, SHAPE_DOT, is_marked ? PEN_MARKED : PEN_STRONG, at, 1)->is_small =
            !is_marked;
    }
}

Drawing *plot_draw(Arena *arena, const Plot *plot) {
    if (!plot->points.count)
        return NULL;
    Drawing *drawing = NEW(arena, Drawing);
    Frame frame = {drawing, x_axis(plot), y_axis(plot), 0};
    // Room for the longest number on either axis, decimals and all.
    const int room = drawing_text_width(text_number(arena, frame.y.most)) + 3 * CHARACTER_WIDTH;
    frame.left = MARGIN + room + 2 * TICK;
    *drawing = (Drawing){.arena = arena,
                         .width = frame.left + PLOT_WIDTH + MARGIN +
                                  drawing_text_width(text_number(arena, frame.x.most)) / 2,
                         .height = TOP + PLOT_HEIGHT + 3 * LINE_HEIGHT,
                         .caption = plot->caption};
    draw_axes(&frame, plot);
    (plot->is_bars ? draw_bars : draw_series)(&frame, plot);
    return drawing;
}
