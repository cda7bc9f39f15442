// Planting one misconception in a right pipeline.
#pragma once

#include "base/numbers/random.h"
#include "generator/loop/listing.h"

typedef enum {
    PLANT_MISSING_PROLOGUE,
    PLANT_MISSING_EPILOGUE,
    PLANT_MISSING_RENAME,
    PLANT_MISSING_BALANCE,
    PLANT_WRONG_OFFSET,
    PLANT_WRONG_TRIP_COUNT,
    PLANT_WRONG_ORDER,
    PLANT_WRONG_OPERATION,
    PLANT_COUNT,
} Plant;

// NULL-terminated. They are the codes of the findings that name these mistakes.
extern const char *const PLANT_NAMES[];

// Changes a listing. Returns false if this try found no place for the mistake.
bool plant_in_listing(Random *random, Listing *listing, Plant plant);

// Whether `code` gives other results than the plain loop on the simulator's sample data.
bool plant_shows(Arena *arena, const LoopProblem *problem, const char *code);
