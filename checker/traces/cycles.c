#include "checker/traces/cycles.h"

#include "base/text/strings.h"

#include <stdio.h>

enum { MOST_NUMBERS = 128 };

// The numbers at the start of a cell, up to any remark.
typedef struct {
    int numbers[MOST_NUMBERS];
    int count;
    bool has_month;
    bool has_slash;
    // Only commas, points and spaces stand between them.
    bool is_list;
} Scan;

static void add(Readings *readings, int first, int last) {
    if (first < 1 || first > last || last > MOST_CYCLE || readings->count == MOST_READINGS)
        return;
    for (int i = 0; i < readings->count; i++)
        if (readings->options[i].least == first && readings->options[i].most == last)
            return;
    readings->options[readings->count++] = (Range){first, last};
}

// In English or Portuguese; 0 if the word is no month.
static int month_of(const char *word) {
    static const char *const months[] = {"jan january janeiro",
                                         "feb february fev fevereiro",
                                         "mar march marco",
                                         "apr april abr abril",
                                         "may mai maio",
                                         "jun june junho",
                                         "jul july julho",
                                         "aug august ago agosto",
                                         "sep sept september set setembro",
                                         "oct october out outubro",
                                         "nov november novembro",
                                         "dec december dez dezembro"};
    for (int i = 0; i < COUNT_OF(months); i++)
        if (text_is_one_of(word, months[i]))
            return i + 1;
    return 0;
}

static const char *scan_word(Arena *arena, Scan *scan, const char *text) {
    size_t length = 0;
    while (is_letter(text[length]) || (unsigned char)text[length] >= 0x80)
        length++;
    const char *word = text_fold(arena, arena_text(arena, text, length));
    const int month = month_of(word);
    if (month) {
        scan->numbers[scan->count++] = month;
        scan->has_month = true;
    } else if (!scan->count || !text_is_one_of(word, "a to ate e and de")) {
        return "";
    }
    scan->is_list &= text_is_one_of(word, "e and");
    return text + length;
}

static Scan scan_cell(Arena *arena, const char *text) {
    Scan scan = {.is_list = true};
    while (*text && scan.count < MOST_NUMBERS) {
        const size_t digits = strspn(text, "0123456789");
        if (digits) {
            if (!text_to_int(arena_text(arena, text, digits), &scan.numbers[scan.count++]))
                return (Scan){0};
            text += digits;
        } else if (is_letter(*text)) {
            text = scan_word(arena, &scan, text);
        } else if (strchr(" ,.;-/:>", *text) || (!scan.count && strchr("'=\"[(", *text))) {
            scan.has_slash |= *text == '/';
            scan.is_list &= !strchr("-/:>", *text) && !text_starts_with(text, "..");
            text++;
        } else {
            break;
        }
    }
    return scan;
}

// `567`, `910` and `1014`: consecutive cycles, or a first and a last, with nothing between them.
static void add_run_together(Readings *readings, const char *digits) {
    const size_t length = strlen(digits);
    int first = 0;
    for (size_t split = 1; split <= length / 2 && split < 5; split++) {
        first = first * 10 + digits[split - 1] - '0';
        const char *rest = digits + split;
        int last = first;
        for (char next[16]; *rest; rest += strlen(next), last++) {
            snprintf(next, sizeof next, "%d", last + 1);
            if (!text_starts_with(rest, next))
                break;
        }
        if (!*rest || (digits[split] != '0' && text_to_int(digits + split, &last) && last > first))
            add(readings, first, last);
    }
}

// Any two of a date's day, month and short year may be the range that it was made from.
static void add_date(Readings *readings, const Scan *scan) {
    const int count = int_min(scan->count, 3);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            if (i != j && scan->numbers[i] <= 12)
                add(readings, scan->numbers[i], scan->numbers[j] % 100);
    if (count == 2)
        add(readings, scan->numbers[0], scan->numbers[1]);
    readings->was_date = true;
}

static bool is_consecutive(const Scan *scan) {
    for (int i = 1; i < scan->count; i++)
        if (scan->numbers[i] - 1 != scan->numbers[i - 1])
            return false;
    return true;
}

Readings cycles_read(Arena *arena, const char *text) {
    Readings readings = {0};
    const char *folded = text_fold(arena, text);
    if (!*folded || text_is_one_of(folded, "nan x na none null")) {
        readings.count = 1;
        return readings;
    }
    Scan scan = scan_cell(arena, text);
    const int *numbers = scan.numbers;
    // `7.0`, from a column that pandas made floating point.
    if (scan.count == 2 && scan.is_list && numbers[1] == 0)
        scan.count = 1;
    const bool has_year = scan.count >= 3 && (numbers[0] > 1900 || numbers[2] > 1900);
    if (scan.count == 1 && !scan.has_month) {
        add(&readings, numbers[0], numbers[0]);
        add_run_together(&readings, arena_printf(arena, "%d", numbers[0]));
    } else if (scan.count == 0) {
        if (strspn(folded, "0123456789") == strlen(folded))
            add_run_together(&readings, folded);
    } else if (scan.has_month || (scan.has_slash && scan.count <= 3) ||
               (has_year && !is_consecutive(&scan))) {
        add_date(&readings, &scan);
    } else if (scan.count == 2 || is_consecutive(&scan)) {
        add(&readings, numbers[0], numbers[scan.count - 1]);
        // A spreadsheet takes `9,10` for a decimal and drops its zero.
        if (scan.count == 2 && scan.is_list && numbers[1] <= MOST_CYCLE)
            add(&readings, numbers[0], numbers[1] * 10);
    }
    return readings;
}
