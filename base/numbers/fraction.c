#include "base/numbers/fraction.h"

#include "base/text/strings.h"

#include <inttypes.h>
#include <stdlib.h>

__extension__ typedef __int128 Wide;

static const Fraction UNKNOWN = {0, 0};

static Fraction reduce(Wide numerator, Wide denominator) {
    if (denominator == 0)
        return UNKNOWN;
    if (denominator != 1) {
        Wide divisor = denominator;
        for (Wide rest = numerator; rest != 0;) {
            const Wide next = divisor % rest;
            divisor = rest;
            rest = next;
        }
        if ((divisor < 0) != (denominator < 0))
            divisor = -divisor;
        numerator /= divisor;
        denominator /= divisor;
    }
    if (numerator > INT64_MAX || numerator < -INT64_MAX || denominator > INT64_MAX)
        return UNKNOWN;
    return (Fraction){(int64_t)numerator, (int64_t)denominator};
}

Fraction fraction_make(int64_t numerator, int64_t denominator) {
    return reduce(numerator, denominator);
}

Fraction fraction_add(Fraction a, Fraction b) {
    return reduce((Wide)a.numerator * b.denominator + (Wide)b.numerator * a.denominator,
                  (Wide)a.denominator * b.denominator);
}

Fraction fraction_sub(Fraction a, Fraction b) {
    return fraction_add(a, (Fraction){-b.numerator, b.denominator});
}

Fraction fraction_mul(Fraction a, Fraction b) {
    return reduce((Wide)a.numerator * b.numerator, (Wide)a.denominator * b.denominator);
}

Fraction fraction_div(Fraction a, Fraction b) {
    if (!fraction_is_known(b))
        return UNKNOWN;
    return reduce((Wide)a.numerator * b.denominator, (Wide)a.denominator * b.numerator);
}

int fraction_compare(Fraction a, Fraction b) {
    const Wide left = (Wide)a.numerator * b.denominator;
    const Wide right = (Wide)b.numerator * a.denominator;
    return (left > right) - (left < right);
}

double fraction_to_double(Fraction value) {
    return (double)value.numerator / (double)value.denominator;
}

static Fraction parse_hexadecimal(const char *digits) {
    char *end = NULL;
    const long long value = strtoll(digits, &end, 16);
    return *end || value == INT64_MAX ? UNKNOWN : fraction_whole(value);
}

static Fraction scale_by_ten(Fraction value, int exponent) {
    for (; exponent > 0; exponent--)
        value = fraction_mul(value, fraction_whole(10));
    for (; exponent < 0; exponent++)
        value = fraction_div(value, fraction_whole(10));
    return value;
}

static Fraction parse_decimal(const char *text) {
    enum { MOST_EXPONENT = 40 };
    Fraction value = fraction_whole(0);
    Fraction unit = fraction_whole(1);
    bool past_point = false;
    int digits = 0;
    for (; is_digit(*text) || (*text == '.' && !past_point); text++) {
        if (*text == '.') {
            past_point = true;
            continue;
        }
        digits++;
        *(past_point ? &unit : &value) =
            past_point ? scale_by_ten(unit, -1) : scale_by_ten(value, 1);
        if (*text != '0')
            value = fraction_add(value, fraction_mul(unit, fraction_whole(*text - '0')));
    }
    int exponent = 0;
    if (!digits || (*text && (to_lower(*text) != 'e' || !text_to_int(text + 1, &exponent))))
        return UNKNOWN;
    return abs(exponent) > MOST_EXPONENT ? UNKNOWN : scale_by_ten(value, exponent);
}

Fraction fraction_parse(const char *text) {
    const bool negative = *text == '-';
    text += negative || *text == '+';
    const bool hexadecimal = text[0] == '0' && to_lower(text[1]) == 'x';
    const Fraction value = hexadecimal ? parse_hexadecimal(text) : parse_decimal(text);
    return (Fraction){negative ? -value.numerator : value.numerator, value.denominator};
}

const char *fraction_text(Arena *arena, Fraction value) {
    enum { MOST_DECIMALS = 12 };
    if (!fraction_is_known(value))
        return "?";
    if (value.denominator == 1)
        return arena_printf(arena, "%" PRId64, value.numerator);
    const int64_t size = llabs(value.numerator);
    const Fraction rest = {size % value.denominator, value.denominator};
    for (int decimals = 1; decimals <= MOST_DECIMALS; decimals++) {
        const Fraction scaled = scale_by_ten(rest, decimals);
        if (scaled.denominator == 1)
            return arena_printf(arena, "%s%" PRId64 ".%0*" PRId64, value.numerator < 0 ? "-" : "",
                                size / value.denominator, decimals, scaled.numerator);
    }
    return arena_printf(arena, "%" PRId64 "/%" PRId64, value.numerator, value.denominator);
}
