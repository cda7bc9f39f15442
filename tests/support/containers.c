#include "tests/support/containers.h"

#include "base/json/json.h"
#include "base/text/escape.h"
#include "base/text/strings.h"

#include <zlib.h>

static void add_number(Buffer *out, uint64_t number, int size) {
    for (int i = 0; i < size; i++)
        buffer_add_char(out, (char)(number >> (8 * i)));
}

// zlib's own format is raw deflate between two bytes and four.
static Bytes deflated(Arena *arena, Bytes bytes) {
    uLongf size = compressBound(bytes.size);
    Bytef *packed = arena_alloc(arena, size, 1);
    compress2(packed, &size, (const Bytef *)bytes.data, bytes.size, Z_BEST_SPEED);
    return (Bytes){(const char *)packed + 2, size - 6};
}

static void add_member(Buffer *out, Buffer *directory, Bytes name, Bytes bytes, bool is_deflated) {
    const Bytes packed = is_deflated ? deflated(out->arena, bytes) : bytes;
    Buffer fields = {.arena = out->arena};
    add_number(&fields, 20, 4);
    add_number(&fields, is_deflated ? 8 : 0, 6);
    add_number(&fields, crc32_z(0, (const Bytef *)bytes.data, bytes.size), 4);
    add_number(&fields, packed.size, 4);
    add_number(&fields, bytes.size, 4);
    add_number(&fields, name.size & 0xFFFF, 4);
    buffer_add_bytes(directory, "PK\1\2\0\0", 6);
    buffer_add_bytes(directory, fields.data, fields.size);
    buffer_repeat(directory, '\0', 10);
    add_number(directory, out->size, 4);
    buffer_add_bytes(directory, name.data, name.size);
    buffer_add(out, "PK\3\4");
    buffer_add_bytes(out, fields.data, fields.size);
    buffer_add_bytes(out, name.data, name.size);
    buffer_add_bytes(out, packed.data, packed.size);
}

Bytes zip_of(Arena *arena, Bytes members, bool is_deflated) {
    Buffer out = {.arena = arena};
    Buffer directory = {.arena = arena};
    const char *stop = members.data + members.size;
    int count = 0;
    for (const char *at = members.data; at < stop; count++) {
        const char *name = at + 1;
        const char *end = memchr(name, '\f', stop - name);
        at = end ? end : stop;
        const char *text = memchr(name, '\n', at - name);
        text = text ? text : at;
        add_member(&out, &directory, (Bytes){name, text - name},
                   (Bytes){text + (text < at), at - text - (text < at)}, is_deflated);
    }
    const size_t start = out.size;
    buffer_add_bytes(&out, directory.data, directory.size);
    buffer_add_bytes(&out, "PK\5\6\0\0\0\0", 8);
    add_number(&out, count, 2);
    add_number(&out, count, 2);
    add_number(&out, directory.size, 4);
    add_number(&out, start, 6);
    return buffer_bytes(&out);
}

const char *workbook_members(Arena *arena, const char *first, const char *second,
                             const char *strings) {
    return arena_printf(
        arena,
        "\f_rels/.rels\n<Relationships><Relationship Id='a' Type='x/officeDocument' "
        "Target='xl/workbook.xml'/></Relationships>"
        "\fxl/_rels/workbook.xml.rels\n<Relationships>"
        "<Relationship Id='a' Type='x/worksheet' Target='one.xml'/>"
        "<Relationship Id='b' Type='x/worksheet' Target='/xl/Two.xml'/>"
        "<Relationship Id='c' Type='x/styles' Target='styles.xml'/>"
        "<Relationship Id='d' Type='x/sharedStrings' Target='strings.xml'/></Relationships>"
        "\fxl/workbook.xml\n<workbook><workbookPr date1904='false'/><sheets>"
        "<sheet name='First' r:id='a'/><sheet name='Second' r:id='b'/></sheets></workbook>"
        "\fxl/styles.xml\n<styleSheet><numFmt numFmtId='164' formatCode='[$-416]mmm/yy;@'/>"
        "<numFmt numFmtId='165' formatCode='00000'/>"
        "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs><xf/><xf numFmtId='16'/>"
        "<xf numFmtId='164'/><xf numFmtId='9'/><xf numFmtId='165'/><xf numFmtId='20'/></cellXfs>"
        "</styleSheet>"
        "\fxl/strings.xml\n<sst>%s</sst>"
        "\fxl/one.xml\n<worksheet><sheetData>%s</sheetData></worksheet>"
        "\fxl/Two.xml\n<x:worksheet><x:sheetData>%s</x:sheetData></x:worksheet>",
        strings, first, second);
}

const char *worksheet_rows(Arena *arena, const char *table) {
    Buffer out = {.arena = arena};
    const StringList lines = text_split(arena, table, '\n');
    EACH(line, lines) {
        const StringList cells = text_split(arena, *line, ';');
        buffer_add(&out, "<row>");
        EACH(cell, cells) {
            buffer_add(&out, "<c t='inlineStr'><is><t>");
            escape_xml(&out, *cell);
            buffer_add(&out, "</t></is></c>");
        }
        buffer_add(&out, "</row>");
    }
    return buffer_text(&out);
}

const char *notebook_of(Arena *arena, const char *const *cells) {
    json_t *list = json_array();
    for (; *cells; cells++) {
        const bool is_prose = text_starts_with(*cells, "md:");
        json_push(list, json_pack("{ss s[s] s{}}", "cell_type", is_prose ? "markdown" : "code",
                                  "source", *cells + (is_prose ? 3 : 0), "metadata"));
    }
    Buffer out = {.arena = arena};
    json_write(&out, json_pack("{si so}", "nbformat", 4, "cells", list), true);
    return buffer_text(&out);
}
