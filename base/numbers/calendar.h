// The days that spreadsheets count.
#pragma once

typedef struct {
    int year;
    int month;
    int day;
} Day;

// Day 0 is 30 December 1899, which agrees with every spreadsheet from March 1900 on.
Day day_from_serial(int serial);
