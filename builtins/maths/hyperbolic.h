// The hyperbolic functions and their inverses.
#pragma once

#include "builtins/maths/logarithm.h"

// (e^x + sign * e^-x) / 2 for x >= 0, by the addition formulae for n ln 2 + r. They need no division.
INLINE real hyperbolic(real x, real sign) {
    Reduced reduced = reduce_by_ln2(at_most(x, PICK(89.5f, 710.5)));
    real r = reduced.rest, square = r * r;
    real sinh_r = mad(r * square, POLYNOMIAL(square, sinh_series), r);
    real cosh_r_less_1 = square * POLYNOMIAL(square, cosh_series);
    // Halved until the end, since the largest 2^(n - 1) would overflow.
    real rising = power_from_rounded(reduced.rounded, -2);
    real falling = sign * from_bits(2 * bits_of(0.25f) - bits_of(at_most(rising, 0x1p60f)));
    real same = rising + falling, other = rising - falling;
    return 2 * (same + mad(other, sinh_r, same * cosh_r_less_1));
}

CONST_OVERLOAD real cosh(real x) { return hyperbolic(fabs(x), 1); }

CONST_OVERLOAD real sinh(real x) {
    real result = copysign(hyperbolic(fabs(x), -1), x);
    return fabs(x) < EPSILON ? x : result;
}

CONST_OVERLOAD real tanh(real x) {
    real grown = scaled_expm1(at_most(2 * fabs(x), 40), 0);
    return copysign(grown / (grown + 2), x);
}

// Beyond this, sqrt(x^2 + 1) and sqrt(x^2 - 1) round to x.
#define HYPERBOLA_IS_STRAIGHT (1 / EPSILON)

CONST_OVERLOAD real asinh(real x) {
    real a = fabs(x), curved = a + a * a / (1 + sqrt(mad(a, a, (real)1)));
    bool straight = a > HYPERBOLA_IS_STRAIGHT;
    return copysign(log1p(straight ? a : curved) + (straight ? (real)M_LN2 : 0), x);
}

CONST_OVERLOAD real acosh(real x) {
    real excess = x - 1, curved = excess + sqrt(mad(excess, excess, 2 * excess));
    bool straight = x > HYPERBOLA_IS_STRAIGHT;
    real result = log1p(straight ? excess : curved) + (straight ? (real)M_LN2 : 0);
    return x < 1 ? NAN : result;
}

CONST_OVERLOAD real atanh(real x) {
    real a = fabs(x), result = copysign(log1p(2 * a / (1 - a)) / 2, x);
    return a > 1 ? NAN : result;
}
