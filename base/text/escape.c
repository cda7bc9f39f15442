#include "base/text/escape.h"

#include "base/numbers/fraction.h"
#include "base/text/strings.h"
#include "base/text/utf8.h"

#include <csv.h>

// C0 and C1 controls, non-characters, and what reorders the text around it.
static bool is_control(uint32_t point) {
    return point < ' ' || (point >= 0x7F && point < 0xA0) || point == 0xFFFE || point == 0xFFFF ||
           (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
}

static void add_printable(Buffer *out, uint32_t point) {
    if (point == '\t' || point == '\n')
        buffer_add_char(out, ' ');
    else
        utf8_add(out, is_control(point) ? REPLACEMENT_CHARACTER : point);
}

static bool is_at_line_start(const Buffer *out) {
    size_t end = out->size;
    while (end && out->data[end - 1] == ' ')
        end--;
    return !end || out->data[end - 1] == '\n';
}

// GitHub's runner obeys `::` at the start of a line and `##[` anywhere.
void escape_terminal(Buffer *out, const char *text) {
    while (*text) {
        if (text[0] == ':' && text[1] == ':' && is_at_line_start(out))
            buffer_add_char(out, '\\');
        if (text[0] == '[' && out->size > 1 && text_equals(out->data + out->size - 2, "##"))
            buffer_add_char(out, ' ');
        add_printable(out, utf8_next(&text));
    }
}

void escape_xml(Buffer *out, const char *text) {
    static const char special[] = "&<>\"'\n\t";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;", "\n", "\t"};
    while (*text) {
        const char *found = strchr(special, *text);
        const uint32_t point = utf8_next(&text);
        if (found)
            buffer_add(out, entities[found - special]);
        else
            add_printable(out, point);
    }
}

void escape_markdown(Buffer *out, const char *text) {
    while (*text) {
        if (strchr("\\`*_[]<>|~&#$@", *text))
            buffer_add_char(out, '\\');
        add_printable(out, utf8_next(&text));
    }
}

static bool looks_like_formula(const char *text) {
    while (is_space(*text))
        text++;
    return *text && strchr("=+-@", *text) && !fraction_is_known(fraction_parse(text));
}

void escape_csv(Buffer *out, const char *text, char separator) {
    Buffer cell = {.arena = out->arena};
    if (looks_like_formula(text))
        buffer_add_char(&cell, '\'');
    while (*text)
        add_printable(&cell, utf8_next(&text));
    const char *clean = buffer_text(&cell);
    // A spreadsheet in another locale splits at semicolons, whatever the file meant.
    if (!strchr(clean, separator) && !strpbrk(clean, "\";")) {
        buffer_add(out, clean);
        return;
    }
    const size_t size = csv_write(NULL, 0, clean, cell.size);
    char *quoted = arena_alloc(out->arena, size, 1);
    csv_write(quoted, size, clean, cell.size);
    buffer_add_bytes(out, quoted, size);
}

void escape_shell(Buffer *out, const char *text) {
    buffer_add_char(out, '\'');
    for (; *text; text++) {
        if (*text == '\'')
            buffer_add(out, "'\\'");
        buffer_add_char(out, *text);
    }
    buffer_add_char(out, '\'');
}

const char *escape_invalid_utf8(Arena *arena, const char *text) {
    const char *at = text;
    while (*at && (unsigned char)*at < 0x80)
        at++;
    if (!*at)
        return text;
    Buffer out = {.arena = arena};
    while (*text)
        utf8_add(&out, utf8_next(&text));
    return buffer_text(&out);
}
