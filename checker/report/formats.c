#include "checker/report/formats.h"

#include "base/text/strings.h"
#include "checker/report/html.h"

static void write_json(Buffer *out, const Report *report, bool colour) {
    (void)colour;
    json_write(out, report_json(out->arena, report), true);
}

static const ReportFormat FORMATS[] = {
    {"text", false, report_write_text},
    {"json", false, write_json},
    {"html", true, report_write_html},
};

const ReportFormat *report_format_find(const char *name) {
    for (int i = 0; i < COUNT_OF(FORMATS); i++)
        if (text_equals(FORMATS[i].name, name))
            return &FORMATS[i];
    return NULL;
}

StringList report_format_names(Arena *arena) {
    StringList names = {0};
    for (int i = 0; i < COUNT_OF(FORMATS); i++)
        PUSH(arena, names, FORMATS[i].name);
    return names;
}
