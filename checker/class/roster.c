#include "checker/class/roster.h"

#include "base/limits.h"
#include "base/memory/map.h"
#include "base/system/files.h"
#include "base/system/paths.h"
#include "base/table/table.h"
#include "base/text/strings.h"

static void add_student(Findings *findings, Roster *roster, Map *seen, Student student) {
    Arena *arena = findings->arena;
    // Folders that differ only in case are one folder on some systems.
    const char *key = text_lower(arena, student.id);
    const int earlier = map_get(seen, key);
    if (!path_is_safe_name(student.id))
        findings_fail(findings, student.place, tr("`%s` cannot name a student's folder"),
                      text_excerpt(arena, student.id));
    else if (earlier != NOT_FOUND)
        findings_fail(findings, student.place, tr("the student `%s` is also on line %d"),
                      student.id, place_line(roster->students.items[earlier].place));
    map_put(arena, seen, key, roster->students.count);
    PUSH(arena, roster->students, student);
}

const Roster *roster_read_file(Findings *findings, const char *path) {
    Arena *arena = findings->arena;
    const int errors_before = findings->errors;
    const Source *source = file_read_source(findings, path, LIMIT_UNPACKED_BYTES);
    Table table;
    if (!source || !table_read(findings, source, &table))
        return NULL;
    const Row *end = table.rows.items + table.rows.count;
    const Row *header = table.rows.items;
    while (header < end && row_find_column(arena, header, "student", 0) == NO_COLUMN)
        header++;
    if (end - header < 2 || end - header > LIMIT_ROSTER_STUDENTS + 1) {
        findings_fail(findings, source_line_place(source, 1),
                      tr("a roster has the heading `student,name,repo` and from 1 to %d students"),
                      LIMIT_ROSTER_STUDENTS);
        return NULL;
    }
    const int id = row_find_column(arena, header, "student", 0);
    const int name = row_find_column(arena, header, "name", 0);
    const int repo = row_find_column(arena, header, "repo", 0);
    Roster *roster = NEW(arena, Roster);
    roster->path = path;
    Map seen = {0};
    for (const Row *row = header + 1; row < end; row++)
        add_student(findings, roster, &seen,
                    (Student){row_cell(row, id).text, row_cell(row, name).text,
                              row_cell(row, repo).text, "", row_cell(row, id).place});
    return findings->errors == errors_before ? roster : NULL;
}

const Roster *roster_numbered(Arena *arena, int count) {
    Roster *roster = NEW(arena, Roster);
    roster->path = "";
    for (int i = 1; i <= count; i++)
        PUSH(arena, roster->students,
             (Student){arena_printf(arena, "s%d", i), "", "", "", NOWHERE});
    return roster;
}
