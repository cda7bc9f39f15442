// Whole numbers from fractions. What is unknown stays unknown.
#pragma once

#include "base/numbers/fraction.h"

static inline Fraction fraction_floor(Fraction value) {
    return fraction_is_known(value) ? fraction_whole(floor_div(value.numerator, value.denominator))
                                    : value;
}

static inline Fraction fraction_ceil(Fraction value) {
    return value.denominator > 1 ? fraction_add(fraction_floor(value), fraction_whole(1)) : value;
}

// How many whole times `part` goes into `whole`.
static inline Fraction fraction_quotient(Fraction whole, Fraction part) {
    return fraction_floor(fraction_div(whole, part));
}

static inline Fraction fraction_remainder(Fraction whole, Fraction part) {
    return fraction_sub(whole, fraction_mul(fraction_quotient(whole, part), part));
}
