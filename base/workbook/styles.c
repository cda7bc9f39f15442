#include "base/workbook/styles.h"

#include "base/numbers/calendar.h"
#include "base/text/strings.h"
#include "base/workbook/xml.h"

#include <math.h>
#include <stdlib.h>

// Excel's own limit is a little lower.
enum { MOST_STYLES = 65536, MOST_PADDING = 32 };

typedef struct {
    Arena *arena;
    Styles *styles;
    Map format_ids;
    LIST(NumberStyle) formats;
    bool in_cell_styles;
} StyleReader;

// The formats that ECMA-376 numbers, and that a workbook therefore need not spell out.
static NumberStyle built_in_format(int id) {
    if (id == 9 || id == 10)
        return (NumberStyle){.shown = SHOWN_PERCENT};
    if (range_has((Range){18, 21}, id) || range_has((Range){45, 47}, id))
        return (NumberStyle){.shown = SHOWN_TIME};
    const bool is_date = range_has((Range){14, 22}, id) || range_has((Range){27, 36}, id) ||
                         range_has((Range){50, 58}, id);
    return (NumberStyle){.shown = is_date ? SHOWN_DATE : SHOWN_PLAIN};
}

// Moves past quoted text, an escaped character, or a colour or locale in brackets.
static const char *next_symbol(const char *code) {
    if (strchr("\\_*", *code) && code[1])
        return code + 2;
    if (*code != '"' && *code != '[')
        return code + 1;
    const char *end = strchr(code + 1, *code == '"' ? '"' : ']');
    return end ? end + 1 : code + strlen(code);
}

static NumberStyle format_from_code(const char *code) {
    if (!code[strspn(code, "0")])
        return (NumberStyle){.least_digits = (int)strnlen(code, MOST_PADDING)};
    NumberStyle style = {0};
    for (; *code && *code != ';'; code = next_symbol(code)) {
        const char symbol = to_lower(*code);
        if (symbol == 'd' || symbol == 'y')
            return (NumberStyle){.shown = SHOWN_DATE};
        if (symbol == ':')
            style.shown = SHOWN_TIME;
        else if (symbol == '%')
            style.shown = SHOWN_PERCENT;
    }
    return style;
}

static void on_open(void *context, const char *name, const char **attributes) {
    StyleReader *reader = context;
    const int id = xml_attribute_int(attributes, "numFmtId", 0);
    if (text_equals(name, "cellXfs")) {
        reader->in_cell_styles = true;
    } else if (text_equals(name, "numFmt") && reader->formats.count < MOST_STYLES) {
        map_put_number(reader->arena, &reader->format_ids, id, reader->formats.count);
        PUSH(reader->arena, reader->formats,
             format_from_code(xml_attribute(attributes, "formatCode")));
    } else if (text_equals(name, "xf") && reader->in_cell_styles &&
               reader->styles->cells.count < MOST_STYLES) {
        const int own = map_get_number(&reader->format_ids, id);
        PUSH(reader->arena, reader->styles->cells,
             own == NOT_FOUND ? built_in_format(id) : reader->formats.items[own]);
    }
}

static void on_close(void *context, const char *name) {
    ((StyleReader *)context)->in_cell_styles &= !text_equals(name, "cellXfs");
}

UnpackOutcome styles_read(Arena *arena, Zip *zip, const char *part, Styles *styles) {
    StyleReader reader = {.arena = arena, .styles = styles};
    return xml_visit(zip, part, (XmlVisitor){&reader, on_open, on_close, NULL});
}

static void show_number(Buffer *out, const Styles *styles, NumberStyle style, double number) {
    enum { DAYS_TO_1904 = 1462, LAST_DAY = 2958465, MINUTES_A_DAY = 24 * 60 };
    const bool is_moment = number >= 0 && number <= LAST_DAY;
    if (style.shown == SHOWN_DATE && is_moment) {
        const Day day =
            day_from_serial((int)number + (styles->counts_from_1904 ? DAYS_TO_1904 : 0));
        buffer_printf(out, "%04d-%02d-%02d", day.year, day.month, day.day);
    } else if (style.shown == SHOWN_TIME && is_moment) {
        const long long minutes = llround(number * MINUTES_A_DAY);
        buffer_printf(out, "%lld:%02lld", minutes / 60, minutes % 60);
    } else if (style.shown == SHOWN_PERCENT) {
        buffer_printf(out, "%.15g%%", number * 100);
    } else {
        // Fifteen digits are what a spreadsheet shows; it stores 3.4 as 3.3999999999999999.
        buffer_printf(out, "%0*.15g", style.least_digits, number);
    }
}

void styles_show(Buffer *out, const Styles *styles, int style, const char *stored) {
    const NumberStyle known =
        style >= 0 && style < styles->cells.count ? styles->cells.items[style] : (NumberStyle){0};
    const bool is_plain = known.shown == SHOWN_PLAIN && known.least_digits <= 1 &&
                          !stored[strspn(stored, "0123456789")];
    char *end = NULL;
    const double number = is_plain ? 0 : strtod(stored, &end);
    if (is_plain || end == stored || *end)
        buffer_add(out, stored);
    else
        show_number(out, styles, known, number);
}
