// libyaml's events become Nodes, under the limits that libyaml leaves to its caller.
#include "base/limits.h"
#include "base/memory/map.h"
#include "base/system/files.h"
#include "base/text/strings.h"
#include "base/text/utf8.h"
#include "base/yaml/node.h"

#include <yaml.h>

// Aliases may add the file's own size again, and this much, so that small files can use them
// freely.
enum { ALIAS_ALLOWANCE = 64 * 1024 };

// Each takes some hundred bytes. A set of a thousand problems has under ten thousand.
enum { MOST_NODES = 500 * 1000 };

typedef struct {
    const Node *node;
    int64_t size;
    int height;
} Anchor;

typedef struct {
    Findings *findings;
    const Source *source;
    yaml_parser_t parser;
    yaml_event_t event;
    Map anchor_names;
    LIST(Anchor) anchors;
    // The size and the depth so far, with aliases expanded.
    int64_t size;
    int deepest;
    int nodes;
    // libyaml counts characters and places count bytes, so we keep our position in both.
    size_t characters;
    const char *cursor;
} Reader;

static int offset_of(Reader *reader, yaml_mark_t mark) {
    for (; reader->characters > mark.index; reader->characters--)
        while ((*--reader->cursor & 0xC0) == 0x80)
            continue;
    for (; reader->characters < mark.index && *reader->cursor; reader->characters++)
        utf8_next(&reader->cursor);
    return (int)(reader->cursor - reader->source->text);
}

static Place event_place(Reader *reader) {
    const int start = offset_of(reader, reader->event.start_mark);
    return (Place){reader->source, start, offset_of(reader, reader->event.end_mark) - start};
}

static bool advance(Reader *reader) {
    yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(parser, &reader->event))
        return true;
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        memory_exhausted();
    const int offset = parser->error == YAML_READER_ERROR ? (int)parser->problem_offset
                                                          : offset_of(reader, parser->problem_mark);
    findings_fail(reader->findings, (Place){reader->source, offset, 1},
                  tr("this is not valid YAML: %s"), parser->problem);
    if (reader->source->text[offset] == '\t')
        findings_hint(reader->findings, "%s", tr("YAML is indented with spaces, not tabs."));
    return false;
}

static const Node *parse_node(Reader *reader, int depth);

static bool parse_items(Reader *reader, Node *list, int depth) {
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        const Node *item = parse_node(reader, depth + 1);
        if (!item)
            return false;
        PUSH(reader->findings->arena, list->items, item);
    }
    return false;
}

static bool parse_entries(Reader *reader, Node *map, int depth) {
    Arena *arena = reader->findings->arena;
    Map seen = {0};
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return true;
        const Node *key = parse_node(reader, depth + 1);
        const Node *value = key && advance(reader) ? parse_node(reader, depth + 1) : NULL;
        if (!value)
            return false;
        if (key->type != NODE_SCALAR)
            return findings_fail(reader->findings, key->place, "%s", tr("a key must be a name"));
        const int earlier = map_get(&seen, key->text);
        if (earlier != NOT_FOUND)
            return findings_fail(
                reader->findings, key->place, tr("the key `%s` is repeated; it is also on line %d"),
                text_excerpt(arena, key->text), place_line(map->entries.items[earlier].key->place));
        map_put(arena, &seen, key->text, map->entries.count);
        PUSH(arena, map->entries, (NodeEntry){key, value});
    }
    return false;
}

static bool reach_depth(Reader *reader, int depth) {
    reader->deepest = int_max(reader->deepest, depth);
    return depth <= LIMIT_NESTING ||
           findings_fail(reader->findings, event_place(reader),
                         tr("this is nested deeper than the limit of %d"), LIMIT_NESTING);
}

static const Node *parse_alias(Reader *reader, int depth) {
    const int index = map_get(&reader->anchor_names, (const char *)reader->event.data.alias.anchor);
    if (index == NOT_FOUND) {
        findings_fail(reader->findings, event_place(reader), "%s",
                      tr("this alias has no anchor before it"));
        return NULL;
    }
    const Anchor anchor = reader->anchors.items[index];
    reader->size += anchor.size;
    if (reader->size > 2 * (int64_t)reader->source->size + ALIAS_ALLOWANCE) {
        findings_fail(reader->findings, event_place(reader), "%s",
                      tr("aliases multiply the size of this file past the limit"));
        return NULL;
    }
    return reach_depth(reader, depth + anchor.height) ? anchor.node : NULL;
}

static const char *event_anchor(const yaml_event_t *event) {
    if (event->type == YAML_SCALAR_EVENT)
        return (const char *)event->data.scalar.anchor;
    return (const char *)(event->type == YAML_SEQUENCE_START_EVENT
                              ? event->data.sequence_start.anchor
                              : event->data.mapping_start.anchor);
}

// A word processor curls the quotes around a value, and YAML then takes them for part of it.
static void uncurl(Arena *arena, Node *node) {
    static const char *const pairs[][2] = {{"“", "”"}, {"‘", "’"}};
    for (int i = 0; i < COUNT_OF(pairs) && !node->is_quoted; i++) {
        if (!text_starts_with(node->text, pairs[i][0]))
            continue;
        const char *inside = node->text + strlen(pairs[i][0]);
        const char *end = strstr(inside, pairs[i][1]);
        node->is_quoted = end && text_equals(end, pairs[i][1]);
        if (node->is_quoted)
            node->text = arena_text(arena, inside, (size_t)(end - inside));
    }
}

static bool parse_content(Reader *reader, Node *node, int depth) {
    const yaml_event_t *event = &reader->event;
    if (event->type == YAML_SCALAR_EVENT) {
        node->text = arena_string(reader->findings->arena, (const char *)event->data.scalar.value);
        node->is_quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
        uncurl(reader->findings->arena, node);
        reader->size += (int64_t)event->data.scalar.length;
        return true;
    }
    node->type = event->type == YAML_SEQUENCE_START_EVENT ? NODE_LIST : NODE_MAP;
    return reach_depth(reader, depth + 1) &&
           (node->type == NODE_LIST ? parse_items(reader, node, depth)
                                    : parse_entries(reader, node, depth));
}

static const Node *parse_node(Reader *reader, int depth) {
    if (++reader->nodes > MOST_NODES) {
        findings_fail(reader->findings, event_place(reader),
                      tr("the file has more values than the limit of %d"), MOST_NODES);
        return NULL;
    }
    if (reader->event.type == YAML_ALIAS_EVENT)
        return parse_alias(reader, depth);
    Arena *arena = reader->findings->arena;
    const char *anchor = event_anchor(&reader->event);
    if (anchor)
        anchor = arena_string(arena, anchor);
    const int64_t size_before = reader->size++;
    const int deepest_before = reader->deepest;
    reader->deepest = depth;
    Node *node = node_new(arena, NODE_SCALAR);
    node->place = event_place(reader);
    if (!parse_content(reader, node, depth))
        return NULL;
    if (anchor) {
        map_put(arena, &reader->anchor_names, anchor, reader->anchors.count);
        PUSH(arena, reader->anchors,
             (Anchor){node, reader->size - size_before, reader->deepest - depth});
    }
    reader->deepest = int_max(reader->deepest, deepest_before);
    return node;
}

static bool advance_twice(Reader *reader) {
    return advance(reader) ? advance(reader) : false;
}

static const Node *parse_stream(Reader *reader) {
    if (!advance_twice(reader))
        return NULL;
    if (reader->event.type == YAML_STREAM_END_EVENT) {
        findings_fail(reader->findings, (Place){reader->source, 0, 0}, "%s",
                      tr("the file is empty"));
        return NULL;
    }
    const Node *root = advance(reader) ? parse_node(reader, 0) : NULL;
    if (!root || !advance_twice(reader))
        return NULL;
    if (reader->event.type == YAML_STREAM_END_EVENT)
        return root;
    findings_fail(reader->findings, event_place(reader), "%s",
                  tr("a second YAML document starts here; a file holds one"));
    return NULL;
}

// It also makes a long dash of the hyphen that starts a list's item, and a page gives its Markdown
// fence along with the text. Every line keeps its number.
static const Source *as_typed(Arena *arena, const Source *source) {
    static const char bullet[] = "– ";
    Buffer out = {.arena = arena};
    const char *copied = source->text;
    EACH(start, source->line_starts) {
        const char *line = source->text + *start;
        const char *first = line + strspn(line, " ");
        const bool is_fence = *line == '`' && text_starts_with(line, "```");
        if (!is_fence && (*first != *bullet || !text_starts_with(first, bullet)))
            continue;
        buffer_add_bytes(&out, copied, (size_t)(first - copied));
        buffer_add(&out, is_fence ? "" : "- ");
        copied = first + (is_fence ? strcspn(first, "\n") : strlen(bullet));
    }
    if (copied == source->text)
        return source;
    buffer_add(&out, copied);
    return source_new(arena, source->name, buffer_text(&out));
}

const Node *node_parse(Findings *findings, const Source *source) {
    source = as_typed(findings->arena, source);
    Reader reader = {.findings = findings, .source = source, .cursor = source->text};
    if (!yaml_parser_initialize(&reader.parser))
        memory_exhausted();
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)source->text,
                                 (size_t)source->size);
    const Node *root = parse_stream(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return root;
}

const Node *node_read_file(Findings *findings, const char *path) {
    const Source *source = file_read_source(findings, path, LIMIT_YAML_BYTES);
    return source ? node_parse(findings, source) : NULL;
}
