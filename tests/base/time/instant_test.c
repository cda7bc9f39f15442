#include "base/time/instant.h"
#include "tests/support/support.h"

TestSuite(instant, .timeout = 300);

Test(instant, agrees_with_date_around_changes_of_the_clocks) {
    const char *const cases[][2] = {
        {"America/New_York", "2026-03-08 01:59:59"},
        {"America/New_York", "2026-03-08 03:00:00"},
        {"America/New_York", "2026-11-01 02:00:00"},
        {"America/Sao_Paulo", "2018-02-18 00:00:00"},
        {"Australia/Lord_Howe", "2026-10-04 02:30:00"},
        {"Asia/Kathmandu", "2028-02-29 23:59:00"},
        {"UTC", "2026-01-01T00:00:00+05:45"},
        {"Asia/Tokyo", "2026-01-01 00:00:00 -0330"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Instant instant = 0;
        cr_assert_eq(instant_parse(cases[i][1], cases[i][0], &instant), INSTANT_READ);
        assert_text(text_of("%lld\n", (long long)instant),
                    run("TZ=%s date -d '%s' +%%s", cases[i][0], cases[i][1]).out);
    }
}

Test(instant, refuses_what_is_no_single_moment) {
    Instant instant = 0;
    for (const char *const *text =
             NAMES("", "2026-02-30 10:00Z", "2026-03-06", "2026-03-06 24:00Z", "06/03/2026 10:00Z",
                   "2026-03-06 10:00 BRT", "2026-03-06 10:00+3");
         *text; text++)
        cr_assert_eq(instant_parse(*text, "UTC", &instant), INSTANT_MALFORMED, "%s", *text);
    cr_assert_eq(instant_parse("2026-03-06 10:00", NULL, &instant), INSTANT_NEEDS_ZONE);
    cr_assert_eq(instant_parse("2026-03-08 02:30", "America/New_York", &instant),
                 INSTANT_AMBIGUOUS);
    cr_assert_eq(instant_parse("2026-11-01 01:30", "America/New_York", &instant),
                 INSTANT_AMBIGUOUS);
}

Test(instant, reads_and_writes_lengths) {
    int64_t seconds = 0;
    cr_assert(duration_parse("1 day 25h 90s", &seconds));
    assert_text(duration_text(test_arena(), seconds), "2d 1h 1m 30s");
    for (const char *const *text = NAMES("", "5", "1.5h", "-1h", "h", "1w", "99999999999d"); *text;
         text++)
        cr_assert(!duration_parse(*text, &seconds), "%s", *text);
}
