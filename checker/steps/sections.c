#include "checker/steps/sections.h"

#include "base/text/strings.h"

static const char *const HEADINGS[PART_COUNT] = {
    "translate translation traducao traduzir",
    "graph dependencegraph grafo",
    "reorder reordered reordenar reordenacao",
    "unroll unrolled desenrolar desenrolamento",
    "speedup aceleracao",
};

// `[graph]`, `## 2. Graph` or `== Part 2: graph ==`; PART_COUNT for any other line. A lone `#` or a
// colon would not do, as `# unroll` is a comment and `unroll:` a label.
static Part read_heading(Arena *arena, const char *line) {
    if (*line != '[' && strncmp(line, "##", 2) != 0 && strncmp(line, "==", 2) != 0)
        return PART_COUNT;
    const char *name = text_fold(arena, arena_text(arena, line, strcspn(line, "]\n")));
    if (text_starts_with(name, "part"))
        name += strlen("part") + (name[strlen("part")] == 'e');
    name += strspn(name, "0123456789");
    Part part = 0;
    while (part < PART_COUNT && !text_is_one_of(name, HEADINGS[part]))
        part++;
    return part;
}

// A template's `name =` says nothing either.
static bool says_something(const char *line) {
    size_t length = strcspn(line, "#\n");
    while (length && is_space(line[length - 1]))
        length--;
    return length && line[length - 1] != '=' && line[length - 1] != ':' &&
           strncmp(line, "```", 3) != 0;
}

int sections_split(Findings *findings, const Source *source, Section sections[PART_COUNT]) {
    Arena *arena = findings->arena;
    Buffer texts[PART_COUNT];
    bool is_filled[PART_COUNT + 1] = {false};
    for (Part part = 0; part < PART_COUNT; part++) {
        texts[part] = (Buffer){.arena = arena};
        sections[part].heading = place_whole(source);
    }
    Part current = PART_COUNT;
    int headings = 0;
    for (int number = 1; number <= source->line_starts.count; number++) {
        const char *line = source->text + source->line_starts.items[number - 1];
        const char *start = line + strspn(line, " \t");
        const Part heading = read_heading(arena, start);
        if (heading != PART_COUNT) {
            current = heading;
            sections[heading].heading = source_line_place(source, number);
            headings++;
        } else if (current != PART_COUNT) {
            buffer_add_bytes(&texts[current], line, strcspn(line, "\n"));
        }
        const bool is_first_content =
            heading == PART_COUNT && !is_filled[current] && says_something(start);
        is_filled[current] |= is_first_content;
        if (is_first_content && current == PART_COUNT)
            findings_note(findings, &CODE_READ_AS, source_line_place(source, number), "%s",
                          tr("what stands before the first heading belongs to no part"));
        for (Part part = 0; part < PART_COUNT; part++)
            buffer_add_char(&texts[part], '\n');
    }
    for (Part part = 0; part < PART_COUNT; part++) {
        Source *section =
            is_filled[part] ? source_new(arena, source->name, buffer_text(&texts[part])) : NULL;
        if (section)
            section->part = source->part;
        sections[part].source = section;
    }
    return headings;
}
