// The functions that take a floating-point number apart or scale it: frexp, ilogb, logb, ldexp, fract and modf. They
// work on the exponent field, after scaling a subnormal into the normal range, and are exact or correctly rounded.
//
// libclc's are not used because its ldexp of float flushes subnormals, its logb and ilogb take up to 1.6 times the
// instructions, and the others take pointers (see pack/libclc.c).
#pragma once

#include "builtins/maths/real.h"

INLINE int exponent_field(real x) { return (int)(bits_of(fabs(x)) >> FRACTION_BITS); }

INLINE real frexp_of(real x, private int *exponent) {
    bool subnormal = fabs(x) < SMALLEST_NORMAL, ordinary = is_finite(x) & (x != 0);
    real normal = x * (subnormal ? 1 / EPSILON : 1);
    *exponent = ordinary ? exponent_field(normal) - (EXPONENT_BIAS - 1) - (subnormal ? FRACTION_BITS : 0) : 0;
    return ordinary ? from_bits((bits_of(normal) & (SIGN_BIT | FRACTION_MASK)) | bits_of(0.5f)) : x;
}
WITH_SECOND_RESULT(frexp, int)

// For a finite x other than zero.
INLINE int exponent_of(real x) {
    int exponent;
    frexp_of(x, &exponent);
    return exponent - 1;
}

CONST_OVERLOAD int ilogb(real x) {
    return is_nan(x) ? FP_ILOGBNAN : x == 0 ? FP_ILOGB0 : is_finite(x) ? exponent_of(x) : INT_MAX;
}

CONST_OVERLOAD real logb(real x) { return x == 0 ? -INFINITY : is_finite(x) ? exponent_of(x) : fabs(x); }

INLINE int clamp_exponent(int n, int low) { return n < low ? low : n > EXPONENT_BIAS ? EXPONENT_BIAS : n; }

// x * 2^n for an n so large that 2^n is not a normal number, in several multiplications. A step downwards stops a whole
// significand short of the subnormals, so that the result is not rounded twice.
COLD real scale_far(real x, int n) {
#pragma nounroll
    for (int i = 0; i < 3 && n != clamp_exponent(n, 1 - EXPONENT_BIAS); i++) {
        int stride = clamp_exponent(n, FRACTION_BITS + 2 - EXPONENT_BIAS);
        x *= power_of_two(stride);
        n -= stride;
    }
    return x * power_of_two(clamp_exponent(n, 1 - EXPONENT_BIAS));
}

CONST_OVERLOAD real ldexp(real x, int n) {
    if (UNLIKELY(n <= -EXPONENT_BIAS || n > EXPONENT_BIAS)) return scale_far(x, n);
    return x * power_of_two(n);
}
BY_COMPONENT_2(real, ldexp, real, int)

INLINE real fract_of(real x, private real *whole) {
    *whole = floor(x);
    real part = at_most(x - *whole, 1 - EPSILON / 2);
    return x == 0 || fabs(x) == INFINITY ? from_bits(sign_of(x)) : part;
}
WITH_SECOND_RESULT(fract, real)

INLINE real modf_of(real x, private real *whole) {
    *whole = trunc(x);
    return copysign(fabs(x) == INFINITY ? 0 : x - *whole, x);
}
WITH_SECOND_RESULT(modf, real)
