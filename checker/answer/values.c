#include "checker/answer/values.h"

#include "base/text/strings.h"

const Code CODE_WRONG_VALUE = {
    "wrong-value",
    TR_LATER("This value is not the one that the problem's rules give, nor does it follow from "
             "your earlier values. The finding states the rule."),
    "cycles = 12",
};

const Code CODE_MISSING_VALUE = {
    "missing-value",
    TR_LATER("The handout asks for a value that the answer does not give. Write it on a line of "
             "its own, as `name = value`."),
    "cycles =",
};

const Code CODE_CARRIED_FORWARD = {
    "carried-forward",
    TR_LATER("This follows rightly from an earlier mistake of yours, so it costs nothing more. It "
             "will change when you mend that mistake."),
    "cycles = 12\ninstructions = 6\ncpi = 2",
};

static const char SEPARATORS[] = "=:;,\t|";

static void read_line(Arena *arena, ValueList *values, Place line) {
    const char *text = line.source->text;
    int start = line.offset;
    int end = start + (int)strcspn(text + start, "#\n");
    start += (int)strspn(text + start, " \t|");
    int split = start;
    while (split < end && !strchr(SEPARATORS, text[split]))
        split++;
    const char *key = text_fold(arena, arena_text(arena, text + start, (size_t)(split - start)));
    while (split < end && (strchr(SEPARATORS, text[split]) || strchr(" \"`*", text[split])))
        split++;
    while (end > split && strchr(" \t;,|\"`*", text[end - 1]))
        end--;
    const Place place = {line.source, split, end - split};
    if (*key && end > split && !text_is_one_of(place_text(arena, place), "? ... _"))
        PUSH(arena, *values, (Value){key, place_text(arena, place), place});
}

ValueList values_read(Arena *arena, const Source *source) {
    ValueList values = {0};
    for (int line = 1; line <= source->line_starts.count; line++)
        read_line(arena, &values, source_line_place(source, line));
    return values;
}

const Value *values_find(Findings *findings, ValueList values, const char *names) {
    StringList keys = text_split(findings->arena, names, ' ');
    const char *name = keys.items[0];
    EACH(key, keys)
        *key = text_fold(findings->arena, *key);
    const Value *found = NULL;
    EACH(value, values) {
        if (string_list_find(keys, value->key) < 0)
            continue;
        if (found && !text_equals(found->text, value->text)) {
            findings_error(findings, &CODE_SYNTAX, value->place,
                           tr("`%s` has another value on line %d; keep one"), name,
                           place_line(found->place));
            return NULL;
        }
        found = value;
    }
    return found;
}

// Reads digits in which `point` is the decimal mark and the other mark groups thousands.
static void add_reading(Arena *arena, Quantity *quantity, const char *digits, char point) {
    Buffer plain = {.arena = arena};
    double rounding = 0;
    for (const char *at = digits; *at; at++) {
        const bool groups = !is_digit(*at) && *at != '-' && *at != point;
        if (groups && (rounding > 0 || *digits == '0' || strspn(at + 1, "0123456789") != 3))
            return;
        if (!groups)
            buffer_add_char(&plain, (char)(*at == point ? '.' : *at));
        rounding = *at == point ? 0.5 : rounding / 10;
    }
    const Fraction number = fraction_parse(buffer_text(&plain));
    if (!fraction_is_known(number) ||
        (quantity->count && fraction_equals(number, quantity->readings[0])))
        return;
    quantity->rounding[quantity->count] = rounding;
    quantity->readings[quantity->count++] = number;
}

static Quantity parse_number(Arena *arena, const char **text) {
    *text += strspn(*text, " ~+");
    size_t length = **text == '-';
    length += strspn(*text + length, "0123456789.,");
    const char *digits = arena_text(arena, *text, length);
    *text += length + strspn(*text + length, " ");
    Quantity quantity = {0};
    add_reading(arena, &quantity, digits, '.');
    add_reading(arena, &quantity, digits, ',');
    return quantity;
}

Quantity quantity_parse(Arena *arena, const char *text) {
    const char *working = strrchr(text, '=');
    text = working ? working + 1 : text;
    Quantity quantity = parse_number(arena, &text);
    Fraction divisor = fraction_whole(1);
    if (*text == '/' && is_digit(text[1 + strspn(text + 1, " ")])) {
        text++;
        divisor = parse_number(arena, &text).readings[0];
        quantity.rounding[0] = quantity.rounding[1] = 0;
    }
    quantity.is_percent = *text == '%';
    if (quantity.is_percent)
        divisor = fraction_mul(divisor, fraction_whole(100));
    for (int i = 0; i < quantity.count; i++) {
        quantity.readings[i] = fraction_div(quantity.readings[i], divisor);
        quantity.rounding[i] /= quantity.is_percent ? 100 : 1;
    }
    // A unit or a remark in brackets may follow, but not a second number: that would be two
    // answers.
    const char *second = strpbrk(text, "0123456789");
    const char *remark = strchr(text, '(');
    if (!fraction_is_known(quantity.readings[0]) || (second && (!remark || second < remark)))
        quantity.count = 0;
    return quantity;
}

bool quantity_is(Quantity quantity, Fraction right) {
    if (!fraction_is_known(right))
        return false;
    const double wanted = fraction_to_double(right);
    for (int i = 0; i < quantity.count; i++) {
        if (fraction_equals(quantity.readings[i], right))
            return true;
        const double rounding =
            quantity.is_percent && quantity.rounding[i] == 0 ? 0.005 : quantity.rounding[i];
        const double error = __builtin_fabs(fraction_to_double(quantity.readings[i]) - wanted);
        const bool is_fine = rounding < 0.0051 || rounding <= __builtin_fabs(wanted) / 200;
        // Twice the rounding lets a value be cut off as well as rounded.
        if (right.denominator != 1 && is_fine && error < 2 * rounding * (1 - 1e-9))
            return true;
    }
    return false;
}

Quiz quiz_start(Attempt *attempt) {
    return (Quiz){.attempt = attempt, .values = values_read(attempt->arena, attempt->source)};
}

static const char *first_name(Arena *arena, const char *names) {
    return arena_text(arena, names, strcspn(names, " "));
}

const Value *quiz_take(Quiz *quiz, const char *names) {
    Findings *findings = quiz->attempt->findings;
    const int errors_before = findings->errors;
    const Value *value = values_find(findings, quiz->values, names);
    quiz->asked++;
    quiz->answered += value != NULL;
    if (!value && findings->errors == errors_before)
        findings_error(findings, &CODE_MISSING_VALUE, place_whole(quiz->attempt->source),
                       tr("there is no line `%s = ...` with a value"),
                       first_name(findings->arena, names));
    return value;
}

Fraction quiz_ask(Quiz *quiz, Question question) {
    Findings *findings = quiz->attempt->findings;
    Arena *arena = findings->arena;
    const Value *value = quiz_take(quiz, question.names);
    if (!value)
        return question.right;
    const char *name = first_name(arena, question.names);
    Quantity quantity = quantity_parse(arena, value->text);
    if (question.is_share && quantity.count && fraction_to_double(quantity.readings[0]) > 1 &&
        !strpbrk(value->text, "%/"))
        quantity = quantity_parse(arena, arena_printf(arena, "%s%%", value->text));
    if (!quantity.count) {
        findings_error(findings, &CODE_SYNTAX, value->place, tr("`%s` must be one number"), name);
        return question.right;
    }
    if (quantity_is(quantity, question.right)) {
        quiz->right++;
        return question.right;
    }
    if (quantity_is(quantity, question.carried)) {
        quiz->right++;
        findings_note(findings, &CODE_CARRIED_FORWARD, value->place,
                      tr("`%s` follows from your earlier values, and costs nothing more"), name);
        return question.carried;
    }
    findings_error(findings, &CODE_WRONG_VALUE, value->place, tr("`%s` is wrong"), name);
    if (question.rule)
        findings_hint(findings, "%s", question.rule);
    findings_reveal(findings, tr("The right value is %s."), fraction_text(arena, question.right));
    return quantity.readings[0];
}

void quiz_finish(const Quiz *quiz) {
    Metrics *metrics = quiz->attempt->metrics;
    metrics_flag(metrics, "valid", quiz->right == quiz->asked);
    metrics_number(metrics, "mistakes", quiz->asked - quiz->right);
    metrics_number(metrics, "values", quiz->asked ? (double)quiz->right / quiz->asked : 0);
}
