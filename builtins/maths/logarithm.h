// log, log2, log10 and log1p. The argument is split into 2^exponent * (1 + fraction), with 1 + fraction between
// sqrt(1/2) and sqrt(2). Then ln x = exponent ln 2 + ln(1 + fraction), and a polynomial gives the last term.
#pragma once

#include "builtins/maths/exponential.h"

typedef struct {
    real exponent, fraction;
} Split;

INLINE Split split_normal(real x) {
    const real_bits lowest = bits_of((real)M_SQRT1_2);
    real_bits shifted = bits_of(x) + (bits_of(1) - lowest);
    real exponent = from_bits(shifted >> FRACTION_BITS | bits_of(SHIFTER)) - (SHIFTER + EXPONENT_BIAS);
    return (Split){exponent, from_bits((shifted & FRACTION_MASK) + lowest) - 1};
}

// Splits any x. Where the logarithm is infinite or NaN, the exponent has that value and the fraction stays in its
// range, so callers need no special cases.
INLINE Split split(real x) {
    Split parts = split_normal(x);
    if (UNLIKELY(!is_positive_normal(x))) {
        parts = split_normal(x / EPSILON);
        real special = x == 0 ? -INFINITY : x > 0 ? INFINITY : NAN;
        parts.exponent = x > 0 && x < 1 ? parts.exponent - FRACTION_BITS : special;
    }
    return parts;
}

// ln(1 + f) - f. For double, a polynomial in f would need so many terms that it is quicker to divide, and use ln(1 + f)
// = 2 atanh(s / 2) with s = f / (1 + f / 2).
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

// `lost` corrects for the rounding error of 1 + x.
CONST_OVERLOAD real log1p(real x) {
    real sum = 1 + x, lost = is_positive_normal(sum) ? (x - (sum - 1)) / sum : 0;
    Split parts = split(sum);
    real small = log_tail(parts.fraction) + mad(parts.exponent, LN2_LOW, lost);
    return copysign(mad(parts.exponent, LN2_HIGH, parts.fraction + small), x);
}

// ln x with about seven bits more than a real has, which pow needs. It uses ln(1 + f) = 2 atanh(s / 2), where s = f /
// (1 + f / 2).
INLINE Pair log_as_pair(real x) {
    Split parts = split(x);
    real f = parts.fraction, inverse = 1 / mad(f, (real)0.5, (real)1);
    real s = f * inverse, s_low = residual(f - s, s, f / 2) * inverse;
    Pair square = two_product(s, s), cube = two_product(square.high, s);
    real upper = UPPER_TERMS(square.high, atanh_series), series = mad(upper, square.high, atanh_series[0]);
    real high = mad(cube.high, series, s);
    real low = mad(cube.high, series, s - high) + mad(square.high, s_low / 4, s_low);
    // Only double needs these terms: pow magnifies the error by |y ln x|, which reaches 745, but only 104 for float.
    if (!SINGLE) {
        real series_low = mad(upper, square.high, atanh_series[0] - series);
        low = mad(cube.high, series_low, mad(mad(square.low, s, cube.low), series, low));
    }
    Pair sum = fast_two_sum(parts.exponent * LN2_HIGH, high);
    return (Pair){sum.high, mad(parts.exponent, LN2_LOW, sum.low + low)};
}
