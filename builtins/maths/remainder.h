// fmod, remainder and remquo, which are exact. Usually the quotient fits in a significand, so one division and one
// exact multiply-subtract give the remainder. Larger quotients take a long division, out of line. libclc's are not used
// because its fmod takes over five times the instructions.
#pragma once

#include "builtins/maths/decompose.h"

// a mod b, where a / b is below 1 / EPSILON and neither is close to overflowing. If rounding makes the quotient one too
// large, the rest is negative and b is added back.
INLINE real short_modulus(real a, real b) {
    real rest = residual(a, b, trunc(a / b));
    return rest < 0 ? rest + b : rest;
}

// a mod b for any a and b that are not negative. Each round removes nearly a significand's worth of the quotient.
COLD real long_modulus(real a, real b) {
    if (!(a < INFINITY && b > 0)) return NAN;
    int b_exponent = exponent_of(b);
#pragma nounroll
    while (a >= b) {
        int shift = exponent_of(a) - b_exponent - (FRACTION_BITS - 2);
        real headroom = a > 1 ? 0.5f : 1;
        a = short_modulus(a * headroom, scale_far(b, shift > 0 ? shift : 0) * headroom) / headroom;
    }
    return a;
}

INLINE real modulus(real a, real b) {
    real rest = short_modulus(a, b);
    if (UNLIKELY(!((a / b < 1 / EPSILON) & (a + b < power_of_two(EXPONENT_BIAS))))) rest = long_modulus(a, b);
    return rest;
}

CONST_OVERLOAD real fmod(real x, real y) { return copysign(modulus(fabs(x), fabs(y)), x); }

// remquo must give the quotient's low seven bits. Reducing x modulo 128 y first leaves just those.
INLINE real remquo_of(real x, real y, private int *quotient) {
    real b = fabs(y), coarse = modulus(fabs(x), 128 * b), rest = modulus(coarse, b);
    int count = is_nan(rest) ? 0 : (int)rint((coarse - rest) / b);
    bool round_up = (rest > b - rest) | ((rest == b - rest) & count);
    count = (count + round_up) & 127;
    *quotient = sign_of(x) == sign_of(y) ? count : -count;
    return flip_sign(round_up ? rest - b : fabs(rest), sign_of(x));
}

CONST_OVERLOAD real remainder(real x, real y) {
    int quotient;
    return remquo_of(x, y, &quotient);
}

#define REMQUO_IN(space, ...)                                                                                          \
    OVERLOAD real remquo(real x, real y, space int *out) {                                                             \
        int quotient;                                                                                                  \
        real result = remquo_of(x, y, &quotient);                                                                      \
        *out = quotient;                                                                                               \
        return result;                                                                                                 \
    }                                                                                                                  \
    EACH_VECTOR_SIZE(VECTOR_REMQUO, space)
#define VECTOR_REMQUO(n, space)                                                                                        \
    OVERLOAD REAL(n) remquo(REAL(n) x, REAL(n) y, space int##n *out) {                                                 \
        int quotient;                                                                                                  \
        int##n quotients = 0;                                                                                          \
        REAL(n) results = 0;                                                                                           \
        _Pragma("unroll") for (int i = 0; i < n; i++) {                                                                \
            results[i] = remquo(x[i], y[i], &quotient);                                                                \
            quotients[i] = quotient;                                                                                   \
        }                                                                                                              \
        *out = quotients;                                                                                              \
        return results;                                                                                                \
    }
EACH_WRITABLE_SPACE(REMQUO_IN)
