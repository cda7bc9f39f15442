#include "base/drawing/drawing.h"

#include "base/text/strings.h"
#include "base/text/utf8.h"

#include <math.h>

Shape *drawing_add(Drawing *drawing, ShapeType type, Pen pen, const Point *points, int count) {
    const PointList copy = {COPY_ARRAY(drawing->arena, points, count), count, count};
    PUSH(drawing->arena, drawing->shapes,
         (Shape){.type = type, .pen = pen, .points = copy, .step = drawing->step});
    return &LAST(drawing->shapes);
}

Shape *drawing_box(Drawing *drawing, Pen pen, Point corner, Point size) {
    const Point corners[] = {corner, {corner.x + size.x, corner.y + size.y}};
    return drawing_add(drawing, SHAPE_BOX, pen, corners, COUNT_OF(corners));
}

Shape *drawing_line(Drawing *drawing, Pen pen, Point from, Point to) {
    const Point ends[] = {from, to};
    return drawing_add(drawing, SHAPE_LINE, pen, ends, COUNT_OF(ends));
}

Shape *drawing_text(Drawing *drawing, Pen pen, Point at, Alignment alignment, const char *text) {
    Shape *shape = drawing_add(drawing, SHAPE_TEXT, pen, &at, 1);
    shape->text = text;
    shape->alignment = alignment;
    return shape;
}

void drawing_head(Drawing *drawing, Pen pen, Point from, Point tip) {
    enum { LENGTH = 10 };
    const int half_width = pen == PEN_MARKED ? 6 : 4;
    const double dx = tip.x - from.x;
    const double dy = tip.y - from.y;
    const double distance = fmax(1, sqrt(dx * dx + dy * dy));
    Point corners[] = {tip, tip, tip};
    for (int side = 1; side <= 2; side++) {
        const int across = side == 1 ? half_width : -half_width;
        corners[side].x -= (int)lround((dx * LENGTH + dy * across) / distance);
        corners[side].y -= (int)lround((dy * LENGTH - dx * across) / distance);
    }
    drawing_add(drawing, SHAPE_HEAD, pen, corners, COUNT_OF(corners));
}

int drawing_text_width(const char *text) {
    // From here on lie the scripts whose characters take two cells.
    enum { FIRST_WIDE = 0x2E80 };
    int cells = 0;
    while (*text)
        cells += utf8_next(&text) >= FIRST_WIDE ? 2 : 1;
    return cells * CHARACTER_WIDTH;
}

const char *drawing_label(Arena *arena, const char *text) {
    enum { MOST_CHARACTERS = 60 };
    const char *end = text;
    for (int i = 0; i < MOST_CHARACTERS && *end; i++)
        utf8_next(&end);
    return *end ? arena_printf(arena, "%.*s...", (int)(end - text), text) : text;
}

static void add_line(Drawing *drawing, Pen pen, const Buffer *line) {
    const char *text = buffer_text(line);
    drawing_text(drawing, pen, (Point){MARGIN, drawing->height + LINE_HEIGHT / 2}, ALIGN_START,
                 text);
    drawing->height += LINE_HEIGHT;
    drawing->width = int_max(drawing->width, drawing_text_width(text) + 2 * MARGIN);
}

static void add_wrapped(Drawing *drawing, Pen pen, const char *text) {
    enum { LEAST_WIDTH = 600 };
    Arena *arena = drawing->arena;
    const int room = int_max(drawing->width, LEAST_WIDTH) - 2 * MARGIN - CHARACTER_WIDTH;
    const StringList words =
        text_split(arena, text_join(arena, text_split(arena, text, '`'), ""), ' ');
    Buffer line = {.arena = arena};
    EACH(word, words) {
        if (line.size &&
            drawing_text_width(buffer_text(&line)) + drawing_text_width(*word) > room) {
            add_line(drawing, pen, &line);
            line = (Buffer){.arena = arena};
        }
        buffer_join(&line, " ", *word);
    }
    add_line(drawing, pen, &line);
}

void drawing_add_words(Drawing *drawing) {
    drawing->step = 0;
    drawing->height += MARGIN;
    if (drawing->caption)
        add_wrapped(drawing, PEN_STRONG, drawing->caption);
    if (drawing->legend.count)
        add_wrapped(drawing, PEN_PLAIN, text_join(drawing->arena, drawing->legend, " "));
    for (int i = 0; i < drawing->notes.count; i++)
        add_wrapped(drawing, PEN_PLAIN,
                    arena_printf(drawing->arena, "%d. %s", i + 1, drawing->notes.items[i]));
    drawing->height += MARGIN;
}

// Light and dark alternate, so that neighbours differ in grey and to any eye. Black reads on all.
uint32_t palette_colour(int colour) {
    static const uint32_t colours[PALETTE_SIZE] = {0x84B9EA, 0xFFF0A3, 0xDD7F50, 0xA8E6D2,
                                                   0x9A84D6, 0xCFCF4F, 0x3F9F94, 0xF2D6FF};
    return colours[floor_mod(colour - 1, PALETTE_SIZE)];
}

Drawing *block_draw(Arena *arena, const Block *block, DiagramLayout layout) {
    if (block->diagram)
        return layout ? layout(arena, block->diagram) : NULL;
    if (block->plot)
        return plot_draw(arena, block->plot);
    return block->grid && grid_is_picture(block->grid) ? grid_draw(arena, block->grid) : NULL;
}
