#include "checker/insight/statistics.h"

#include <math.h>
#include <stdlib.h>

double sample_mean(Sample sample) {
    double sum = 0;
    EACH(value, sample)
        sum += *value;
    return sum / sample.count;
}

static double covariance(Sample x, Sample y) {
    const double x_mean = sample_mean(x);
    const double y_mean = sample_mean(y);
    double sum = 0;
    for (int i = 0; i < x.count; i++)
        sum += (x.items[i] - x_mean) * (y.items[i] - y_mean);
    return sum / x.count;
}

double sample_deviation(Sample sample) {
    return sqrt(covariance(sample, sample));
}

static int compare_values(const void *a, const void *b) {
    const double first = *(const double *)a;
    const double second = *(const double *)b;
    return (first > second) - (first < second);
}

double sample_quantile(Arena *arena, Sample sample, double share) {
    double *sorted = COPY_ARRAY(arena, sample.items, sample.count);
    qsort(sorted, (size_t)sample.count, sizeof *sorted, compare_values);
    const double position = share * (sample.count - 1);
    const int below = (int)position;
    const int above = int_min(below + 1, sample.count - 1);
    return sorted[below] + (position - below) * (sorted[above] - sorted[below]);
}

bool sample_correlation(Sample x, Sample y, double *correlation) {
    // Scores have two decimals, so less than this is the rounding of equal ones.
    const double least_deviation = 1e-7;
    if (sample_deviation(x) < least_deviation || sample_deviation(y) < least_deviation)
        return false;
    *correlation = covariance(x, y) / (sample_deviation(x) * sample_deviation(y));
    return true;
}
