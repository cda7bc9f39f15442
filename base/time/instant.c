#include "base/time/instant.h"

#include "base/system/files.h"
#include "base/text/strings.h"

#include <stdlib.h>
#include <time.h>

enum { FIRST_YEAR = 1900 };

static const struct {
    char letter;
    int seconds;
    const char *words;
} UNITS[] = {
    {'d', DAY, "d day days"},
    {'h', HOUR, "h hour hours"},
    {'m', MINUTE, "m min minute minutes"},
    {'s', 1, "s second seconds"},
};

static bool skip_one_of(const char **text, const char *characters) {
    const bool found = **text && strchr(characters, **text);
    *text += found;
    return found;
}

static bool read_digits(const char **text, int count, Range allowed, int *value) {
    for (*value = 0; count; count--, ++*text) {
        if (!is_digit(**text))
            return false;
        *value = *value * 10 + (**text - '0');
    }
    return range_has(allowed, *value);
}

static bool read_calendar(const char **text, struct tm *time) {
    *time = (struct tm){.tm_sec = 59};
    if (!(read_digits(text, 4, (Range){1970, 9999}, &time->tm_year) && skip_one_of(text, "-") &&
          read_digits(text, 2, (Range){1, 12}, &time->tm_mon) && skip_one_of(text, "-") &&
          read_digits(text, 2, (Range){1, 31}, &time->tm_mday) && skip_one_of(text, "T ") &&
          read_digits(text, 2, (Range){0, 23}, &time->tm_hour) && skip_one_of(text, ":") &&
          read_digits(text, 2, (Range){0, 59}, &time->tm_min)))
        return false;
    time->tm_year -= FIRST_YEAR;
    time->tm_mon--;
    return !skip_one_of(text, ":") || read_digits(text, 2, (Range){0, 59}, &time->tm_sec);
}

static bool read_offset(const char *text, int *seconds) {
    int hours = 0;
    int minutes = 0;
    const int sign = *text == '-' ? -1 : 1;
    if (text_is_one_of(text, "Z UTC"))
        return true;
    if (!skip_one_of(&text, "+-") || !read_digits(&text, 2, (Range){0, 14}, &hours))
        return false;
    if ((skip_one_of(&text, ":") || *text) && !read_digits(&text, 2, (Range){0, 59}, &minutes))
        return false;
    *seconds = sign * (hours * HOUR + minutes * MINUTE);
    return !*text;
}

static void use_zone(const char *zone) {
    if (zone)
        setenv("TZ", zone, 1);
    else
        unsetenv("TZ");
    tzset();
}

// A zone's offset at that moment is the one that it has a day before, or a day after.
static InstantReading leave_zone(time_t on_the_wall, const char *zone, Instant *instant) {
    Arena *arena = arena_new();
    const char *own_zone = getenv("TZ");
    own_zone = own_zone ? arena_string(arena, own_zone) : NULL;
    use_zone(zone);
    int fits = 0;
    for (int side = -1; side <= 1; side += 2) {
        struct tm local;
        const long offset = localtime_r(&(time_t){on_the_wall + side * DAY}, &local)->tm_gmtoff;
        const time_t moment = on_the_wall - offset;
        if (localtime_r(&moment, &local)->tm_gmtoff == offset && (!fits || moment != *instant)) {
            *instant = moment;
            fits++;
        }
    }
    use_zone(own_zone);
    arena_free(arena);
    return fits == 1 ? INSTANT_READ : INSTANT_AMBIGUOUS;
}

InstantReading instant_parse(const char *text, const char *zone, Instant *instant) {
    struct tm time;
    if (!read_calendar(&text, &time))
        return INSTANT_MALFORMED;
    const int day = time.tm_mday;
    const time_t on_the_wall = timegm(&time);
    // The 30th of February has just become a day in March.
    if (time.tm_mday != day)
        return INSTANT_MALFORMED;
    skip_one_of(&text, " ");
    if (!*text)
        return zone ? leave_zone(on_the_wall, zone, instant) : INSTANT_NEEDS_ZONE;
    int offset = 0;
    if (!read_offset(text, &offset))
        return INSTANT_MALFORMED;
    *instant = on_the_wall - offset;
    return INSTANT_READ;
}

bool zone_exists(Arena *arena, const char *zone) {
    const char *folder = getenv("TZDIR");
    const char *path = arena_printf(arena, "%s/%s", folder ? folder : "/usr/share/zoneinfo", zone);
    Findings ignored = {.arena = arena};
    Bytes start;
    return text_equals(zone, "UTC") ||
           (file_read(&ignored, path, 4, &start) && text_starts_with(start.data, "TZif"));
}

const char *instant_text(Arena *arena, Instant instant) {
    // A forged date may be anything at all.
    const Instant last = INT64_C(253402300799);
    const time_t moment = instant < 0 ? 0 : instant > last ? last : instant;
    struct tm time;
    gmtime_r(&moment, &time);
    return arena_printf(arena, "%04d-%02d-%02dT%02d:%02d:%02dZ", time.tm_year + FIRST_YEAR,
                        time.tm_mon + 1, time.tm_mday, time.tm_hour, time.tm_min, time.tm_sec);
}

// Returns the unit's seconds, or 0 if there is none.
static int read_unit(const char **text) {
    char word[8] = "";
    for (size_t length = 0; is_letter(**text) && length < sizeof word - 1; ++*text)
        word[length++] = **text;
    for (int i = 0; i < COUNT_OF(UNITS); i++)
        if (*word && text_is_one_of(word, UNITS[i].words))
            return UNITS[i].seconds;
    return 0;
}

bool duration_parse(const char *text, int64_t *seconds) {
    enum { MOST_DIGITS = 7 };
    *seconds = 0;
    if (text_equals(text, "0"))
        return true;
    do {
        const size_t digits = strspn(text, "0123456789");
        int count = 0;
        if (!digits || digits > MOST_DIGITS ||
            !read_digits(&text, (int)digits, (Range){0, INT32_MAX}, &count))
            return false;
        skip_one_of(&text, " ");
        const int unit = read_unit(&text);
        if (!unit)
            return false;
        *seconds += (int64_t)count * unit;
        skip_one_of(&text, " ");
    } while (*text);
    return true;
}

const char *duration_text(Arena *arena, int64_t seconds) {
    Buffer out = {.arena = arena};
    for (int i = 0; i < COUNT_OF(UNITS); i++) {
        if (seconds >= UNITS[i].seconds)
            buffer_join(&out, " ",
                        arena_printf(arena, "%lld%c", (long long)(seconds / UNITS[i].seconds),
                                     UNITS[i].letter));
        seconds %= UNITS[i].seconds;
    }
    return out.size ? buffer_text(&out) : "0";
}
