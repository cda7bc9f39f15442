#include "base/numbers/calendar.h"

#include <stdbool.h>

static bool is_leap(int year) {
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

// From 1 January of the year 1.
static int days_before(int year) {
    year--;
    return year * 365 + year / 4 - year / 100 + year / 400;
}

// gmtime would read the machine's time zone, in which leap seconds can move a date.
Day day_from_serial(int serial) {
    const int days = days_before(1900) - 2 + serial;
    Day day = {.year = days / 366 + 1, .month = 1};
    while (days_before(day.year + 1) <= days)
        day.year++;
    const int lengths[] = {31, 28 + is_leap(day.year), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    for (day.day = days - days_before(day.year) + 1; day.day > lengths[day.month - 1]; day.month++)
        day.day -= lengths[day.month - 1];
    return day;
}
