// log, log2, log10 and log1p: x = 2^exponent * (1 + fraction), with 1 + fraction between sqrt(1/2) and sqrt(2).
#pragma once

#include "builtins/maths/exponential.h"

typedef struct {
    real exponent, fraction;
} Split;

INLINE Split split_normal(real x) {
    const real_bits lowest = bits_of((real)M_SQRT1_2);
    real_bits shifted = bits_of(x) + (bits_of(1) - lowest);
    real exponent = from_bits(shifted >> FRACTION_BITS | bits_of(ROUNDER)) - (ROUNDER + EXPONENT_BIAS);
    return (Split){exponent, from_bits((shifted & FRACTION_MASK) + lowest) - 1};
}

// Where the logarithm is infinite or NaN, so is the exponent. The fraction is always in its range.
INLINE Split split(real x) {
    Split parts = split_normal(x);
    if (RARELY(!is_positive_normal(x))) {
        parts = split_normal(x / EPSILON);
        real special = x == 0 ? -INFINITY : x > 0 ? INFINITY : NAN;
        parts.exponent = x > 0 && x < 1 ? parts.exponent - FRACTION_BITS : special;
    }
    return parts;
}

// ln(1 + f) - f. A double's direct series would be longer than a division takes.
INLINE real log_tail(real f) {
#if SINGLE
    return f * f * POLYNOMIAL(f, log1p_series);
#else
    real s = f / mad(f, 0.5, 1.0), square = s * s;
    return s * mad(square, POLYNOMIAL(square, atanh_series), -0.5 * f);
#endif
}

CONST_OVERLOAD real log(real x) {
    Split parts = split(x);
    return mad(parts.exponent, (real)M_LN2, parts.fraction + log_tail(parts.fraction));
}

CONST_OVERLOAD real log2(real x) {
    Split parts = split(x);
    return mad(parts.fraction + log_tail(parts.fraction), (real)M_LOG2E, parts.exponent);
}

CONST_OVERLOAD real log10(real x) {
    Split parts = split(x);
    real small = mad(log_tail(parts.fraction), (real)M_LOG10E, parts.exponent * LOG10_2_LOW);
    return mad(parts.exponent, LOG10_2_HIGH, mad(parts.fraction, (real)M_LOG10E, small));
}

CONST_OVERLOAD real log1p(real x) {
    real sum = 1 + x, lost = is_positive_normal(sum) ? (x - (sum - 1)) / sum : 0;
    Split parts = split(sum);
    real small = log_tail(parts.fraction) + mad(parts.exponent, LN2_LOW, lost);
    return copysign(mad(parts.exponent, LN2_HIGH, parts.fraction + small), x);
}

// ln x with seven bits or so to spare, from ln(1 + f) = 2 atanh(s / 2), where s = f / (1 + f / 2).
INLINE Pair log_as_pair(real x) {
    Split parts = split(x);
    real f = parts.fraction, inverse = 1 / mad(f, (real)0.5, (real)1);
    real s = f * inverse, s_low = residual(f - s, s, f / 2) * inverse;
    Pair square = exact_product(s, s), cube = exact_product(square.high, s);
    real series = POLYNOMIAL(square.high, atanh_series), high = mad(cube.high, series, s);
    real low = mad(cube.high, series, s - high) + mad(square.high, s_low / 4, s_low);
    // pow multiplies the error by up to 745 for a double, but only 104 for a float.
    if (!SINGLE) low = mad(mad(square.low, s, cube.low), series, low);
    Pair sum = exact_ordered_sum(parts.exponent * LN2_HIGH, high);
    return (Pair){sum.high, mad(parts.exponent, LN2_LOW, sum.low + low)};
}
