// The few statistics of a class summary.
#pragma once

#include "base/memory/list.h"

typedef LIST(double) Sample;

// These need at least one value.
double sample_mean(Sample sample);
// Of the class itself, which is no sample of a larger one: it divides by n.
double sample_deviation(Sample sample);
// Between the two nearest values: 0 is the least, 0.5 the median and 1 the greatest.
double sample_quantile(Arena *arena, Sample sample, double share);
// Pearson's r of two samples of one size. Returns false if either does not vary.
bool sample_correlation(Sample x, Sample y, double *correlation);
