#include "base/numbers/calendar.h"
#include "base/numbers/fraction.h"
#include "tests/support/support.h"

#include <time.h>

TestSuite(numbers, .timeout = 300);

static Fraction random_fraction(Random *random) {
    const int numerator = random_in(random, (Range){-999, 999});
    return fraction_make(numerator, random_in(random, (Range){-500, 499}) * 2 + 1);
}

Test(numbers, fractions_obey_the_laws_of_a_field) {
    Random random = {1};
    for (int i = 0; i < 2000; i++) {
        const Fraction a = random_fraction(&random);
        const Fraction b = random_fraction(&random);
        const Fraction c = random_fraction(&random);
        cr_assert(a.denominator > 0 && fraction_equals(fraction_sub(fraction_add(a, b), b), a));
        cr_assert(fraction_equals(fraction_mul(a, fraction_add(b, c)),
                                  fraction_add(fraction_mul(a, b), fraction_mul(a, c))));
        cr_assert(!b.numerator || fraction_equals(fraction_mul(fraction_div(a, b), b), a));
        cr_assert((fraction_compare(a, b) < 0) == (fraction_to_double(a) < fraction_to_double(b)));
    }
}

Test(numbers, what_does_not_fit_is_unknown_and_stays_so) {
    const Fraction unknown = fraction_add(fraction_whole(INT64_MAX), fraction_whole(1));
    cr_assert(!fraction_is_known(unknown));
    cr_assert(!fraction_is_known(fraction_mul(unknown, fraction_whole(0))));
    cr_assert(!fraction_is_known(fraction_div(fraction_whole(1), unknown)));
    cr_assert(!fraction_is_known(fraction_div(fraction_whole(1), fraction_whole(0))));
}

Test(numbers, literals_are_read_whole_or_not_at_all) {
    const char *const *pair = NAMES("12", "12", "-0.250", "-0.25", "1e3", "1000", "0x10", "16",
                                    ".5", "0.5", "25e-3", "0.025", "", "?", ".", "?", "1e", "?",
                                    "0x", "?", "1.2.3", "?", "1 ", "?", "1e99", "?", "--1", "?");
    for (; *pair; pair += 2)
        assert_text(fraction_text(test_arena(), fraction_parse(pair[0])), pair[1]);
    assert_text(fraction_text(test_arena(), fraction_make(2, -6)), "-1/3");
}

Test(numbers, division_rounds_down) {
    for (int a = -9; a <= 9; a++)
        for (int b = 1; b <= 4; b++) {
            cr_assert(range_has((Range){0, b - 1}, (int)floor_mod(a, b)));
            cr_assert(range_has((Range){1 - b, 0}, (int)floor_mod(a, -b)));
        }
}

// The first output of SplitMix64 from the seed 0, as its reference code gives it.
Test(numbers, the_generator_is_splitmix64_and_shuffles_evenly) {
    Random random = {0};
    cr_assert(random_next(&random) == UINT64_C(0xe220a8397b1dcdaf));
    int seen[9] = {0};
    for (int i = 0; i < 6000; i++) {
        int items[] = {0, 1, 2};
        random_shuffle(&random, items, 3);
        seen[items[0] * 3 + items[1]]++;
    }
    for (int i = 0; i < 9; i++)
        cr_assert(i % 4 ? range_has((Range){900, 1100}, seen[i]) : !seen[i]);
}

Test(numbers, days_agree_with_the_c_library) {
    enum { SERIAL_OF_1970 = 25569 };
    for (int serial = 0; serial < 200000; serial += 37) {
        const time_t seconds = (time_t)(serial - SERIAL_OF_1970) * 24 * 3600;
        const struct tm *expected = gmtime(&seconds);
        const Day day = day_from_serial(serial);
        if (day.year != expected->tm_year + 1900 || day.month != expected->tm_mon + 1 ||
            day.day != expected->tm_mday)
            cr_assert_fail("day %d", serial);
    }
}
