// The hyperbolic functions and their inverses. sinh and cosh reduce the argument to n ln 2 + r, as exp does, and
// combine polynomials for sinh r and cosh r with 2^n and 2^-n. tanh is a quotient of expm1, and the inverses are
// written with log1p so that they stay accurate near zero.
#pragma once

#include "builtins/maths/logarithm.h"

// (e^x + sign * e^-x) / 2 for x >= 0. The addition formulae for n ln 2 + r give it without a division.
INLINE real hyperbolic(real x, real sign) {
    Reduced reduced = reduce_by_ln2(at_most(x, PICK(89.5f, 710.5)));
    real r = reduced.rest, square = r * r;
    real sinh_r = mad(r * square, POLYNOMIAL(square, sinh_series), r);
    real cosh_r_less_1 = square * POLYNOMIAL(square, cosh_series);
    // These are 2^n / 4 and sign * 2^-n / 4. The result is doubled only at the end, since 2^n / 2 could overflow.
    real power = power_from_rounded(reduced.rounded, -2);
    real inverse_power = sign * from_bits(2 * bits_of(0.25f) - bits_of(at_most(power, 0x1p60f)));
    real sum = power + inverse_power, difference = power - inverse_power;
    return 2 * (sum + mad(difference, sinh_r, sum * cosh_r_less_1));
}

CONST_OVERLOAD real cosh(real x) { return hyperbolic(fabs(x), 1); }

CONST_OVERLOAD real sinh(real x) {
    real result = copysign(hyperbolic(fabs(x), -1), x);
    return fabs(x) < EPSILON ? x : result;
}

CONST_OVERLOAD real tanh(real x) {
    real expm1_2x = scaled_expm1(at_most(2 * fabs(x), 40), 0);
    return copysign(expm1_2x / (expm1_2x + 2), x);
}

// Beyond this, sqrt(x^2 + 1) and sqrt(x^2 - 1) round to x, so asinh and acosh are both ln x + ln 2.
#define LARGE_ARGUMENT (1 / EPSILON)

CONST_OVERLOAD real asinh(real x) {
    real a = fabs(x), moderate = a + a * a / (1 + sqrt(mad(a, a, (real)1)));
    bool is_large = a > LARGE_ARGUMENT;
    return copysign(log1p(is_large ? a : moderate) + (is_large ? (real)M_LN2 : 0), x);
}

CONST_OVERLOAD real acosh(real x) {
    real excess = x - 1, moderate = excess + sqrt(mad(excess, excess, 2 * excess));
    bool is_large = x > LARGE_ARGUMENT;
    real result = log1p(is_large ? excess : moderate) + (is_large ? (real)M_LN2 : 0);
    return x < 1 ? NAN : result;
}

CONST_OVERLOAD real atanh(real x) {
    real a = fabs(x), result = copysign(log1p(2 * a / (1 - a)) / 2, x);
    return a > 1 ? NAN : result;
}
