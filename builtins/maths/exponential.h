// exp, exp2, exp10 and expm1. The argument is reduced to x = n log(2) + r, with the logarithm in the function's base
// and the integer n chosen to make |r| least. Then base^x = 2^n base^r: a polynomial gives base^r, and 2^n is built in
// the exponent field.
#pragma once

#include "builtins/maths/real.h"

// ln 2 and log10 2, each as a sum of two parts. The high part has so few bits that its product with any n is exact.
#define LN2_HIGH PICK(0x1.62e4p-1f, 0x1.62e42fefa3p-1)
#define LN2_LOW PICK(0x1.7f7d1cp-20f, 0x1.3de6af278ece6p-42)
#define LOG10_2_HIGH PICK(0x1.344p-2f, 0x1.34413509f7p-2)
#define LOG10_2_LOW PICK(0x1.3509f8p-18f, 0x1.3fde623e2566bp-43)
#define LOG2_10 ((real)0x1.a934f0979a371p+1)
// Beyond this, e^x is zero or infinite.
#define EXP_LIMIT PICK(105.0f, 746.0)

typedef struct {
    real rounded; // n + SHIFTER
    real rest;    // x - n * step
} Reduced;

INLINE real limit_magnitude(real x, real limit) { return at_least(at_most(x, limit), -limit); }

INLINE Reduced reduce_by(real x, real inverse_step, Pair step) {
    real rounded = mad(x, inverse_step, SHIFTER), n = rounded - SHIFTER;
    return (Reduced){rounded, mad(n, -step.low, mad(n, -step.high, x))};
}

INLINE Reduced reduce_by_ln2(real x) { return reduce_by(x, (real)M_LOG2E, (Pair){LN2_HIGH, LN2_LOW}); }

// x * 2^n, where rounded = n + SHIFTER. It multiplies by two factors of about 2^(n / 2), which are normal numbers even
// when the result overflows or is subnormal.
INLINE real scale_by_rounded(real x, real rounded) {
    real_bits both = bits_of(rounded) + 2 * EXPONENT_BIAS, first = both >> 1;
    return x * from_bits(first << FRACTION_BITS) * from_bits((both - first) << FRACTION_BITS);
}

#define EXPONENTIAL(reduced, series)                                                                                   \
    scale_by_rounded(mad(POLYNOMIAL(reduced.rest, series), reduced.rest, (real)1), reduced.rounded)

CONST_OVERLOAD real exp(real x) {
    Reduced reduced = reduce_by_ln2(limit_magnitude(x, EXP_LIMIT));
    return EXPONENTIAL(reduced, exp_series);
}

// e^(x.high + x.low), for callers that have the argument in extra precision.
INLINE real exp_of_pair(Pair x) {
    Reduced reduced = reduce_by_ln2(limit_magnitude(x.high, EXP_LIMIT));
    reduced.rest += fabs(x.high) < EXP_LIMIT ? x.low : 0;
    return EXPONENTIAL(reduced, exp_series);
}

CONST_OVERLOAD real exp2(real x) {
    x = limit_magnitude(x, PICK(152.0f, 1077.0));
    real rounded = x + SHIFTER;
    Reduced reduced = {rounded, x - (rounded - SHIFTER)};
    return EXPONENTIAL(reduced, exp2_series);
}

CONST_OVERLOAD real exp10(real x) {
    Reduced reduced = reduce_by(limit_magnitude(x, PICK(46.0f, 325.0)), LOG2_10, (Pair){LOG10_2_HIGH, LOG10_2_LOW});
    return EXPONENTIAL(reduced, exp10_series);
}

// (e^x - 1) * 2^offset, where 2^(n + offset) is normal.
INLINE real scaled_expm1(real x, int offset) {
    Reduced reduced = reduce_by_ln2(x);
    real r = reduced.rest, scale = power_from_rounded(reduced.rounded, offset);
    return mad(mad(r * r, POLYNOMIAL(r, expm1_series), r), scale, scale - power_of_two(offset));
}

CONST_OVERLOAD real expm1(real x) {
    real result = 2 * scaled_expm1(at_least(at_most(x, PICK(89.0f, 710.0)), -40), -1);
    return fabs(x) < EPSILON / 4 ? x : result;
}
