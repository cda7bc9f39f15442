#include "base/table/separator.h"

#include "base/text/strings.h"

static const char SEPARATORS[] = ",;|\t";
enum { COMMA, SEMICOLON, BAR, TAB, SEPARATOR_COUNT };

// How one separator is used, outside quotes.
typedef struct {
    int lines;
    int lines_with_two;
    // The commas on the last line before its first, and the fewest on any line that has it.
    int commas_above;
    int fewest_commas;
} Usage;

char separator_declared(const char *line) {
    line += *line == '"';
    const bool declares = strncmp(line, "sep=", 4) == 0 || strncmp(line, "SEP=", 4) == 0;
    return (char)(declares && line[4] && strchr(",;|\t:", line[4]) ? line[4] : '\0');
}

int quoted_row_length(const char *line) {
    if (*line != '"')
        return 0;
    const char *end = line + 1 + strcspn(line + 1, "\"\n");
    return *end == '"' && (end[1] == '\n' || !end[1]) ? (int)(end + 1 - line) : 0;
}

// A tab beside a semicolon or a bar only lines the columns up.
static void count_line(const char *line, int seen[SEPARATOR_COUNT]) {
    line += quoted_row_length(line) > 0;
    char previous = '\0';
    for (bool quoted = false; *line && *line != '\n'; line++) {
        quoted ^= *line == '"';
        const bool is_mark = *line == ';' || *line == '|';
        if (!quoted && (is_mark || *line == ','))
            seen[strchr(SEPARATORS, *line) - SEPARATORS]++;
        else if (!quoted && *line == '\t' && previous != ';' && previous != '|')
            seen[TAB] += !line[1] || !strchr(";|", line[1]);
        if (!is_space(*line))
            previous = *line;
    }
}

static void add_line(Usage *usage, int count, int commas) {
    if (!count) {
        usage->commas_above = usage->lines || !commas ? usage->commas_above : commas;
        return;
    }
    usage->fewest_commas = usage->lines ? int_min(usage->fewest_commas, commas) : commas;
    usage->lines++;
    usage->lines_with_two += count > 1;
}

// Instructions hold commas, so any other separator wins if it is on half as many lines; unless a
// heading of commas alone stands above, and every line after it has those commas.
static bool beats_commas(Usage other, Usage commas) {
    const bool is_content = other.commas_above && other.fewest_commas >= other.commas_above;
    return 2 * other.lines > commas.lines && !is_content;
}

char separator_detect(const Source *source) {
    Usage usage[SEPARATOR_COUNT] = {0};
    EACH(start, source->line_starts) {
        const char *line = source->text + *start;
        if (separator_declared(line) && !source->is_sheet)
            return separator_declared(line);
        int seen[SEPARATOR_COUNT] = {0};
        count_line(line, seen);
        for (int i = 0; i < SEPARATOR_COUNT; i++)
            add_line(&usage[i], seen[i], seen[COMMA]);
    }
    // A spreadsheet that expects commas puts each `a;b;c` in one cell, or cuts it at its commas.
    if (source->is_sheet && strchr(source->text, '\t'))
        return usage[SEMICOLON].lines_with_two > usage[TAB].lines ? ';' : '\t';
    int best = SEMICOLON;
    for (int i = BAR; i < SEPARATOR_COUNT; i++)
        if (usage[i].lines > usage[best].lines)
            best = i;
    return SEPARATORS[beats_commas(usage[best], usage[COMMA]) ? best : COMMA];
}
