// cbrt, hypot, and rsqrt for float. cbrt divides the exponent by three, and refines a polynomial's estimate for the
// rest by Newton's method. rsqrt refines the processor's estimate. hypot takes the root of the sum of squares, and
// scales its arguments only if that sum is out of range.
//
// libclc's hypot takes two to three times the instructions. Its rsqrt is a square root and a division, which are slow
// instructions, so it is used only for double, for which there is no estimate.
#pragma once

#include "builtins/maths/logarithm.h"

// A sum of squares is "safe" if it is finite and at least this. A smaller one may have lost bits to underflow.
#define SMALLEST_SAFE_SQUARE PICK(0x1p-100f, 0x1p-900)

INLINE bool is_safe_square(real square) {
    return bits_of(square) - bits_of(SMALLEST_SAFE_SQUARE) < bits_of(INFINITY) - bits_of(SMALLEST_SAFE_SQUARE);
}

// The factor for the components that makes their sum of squares safe. It shrinks large ones no more than it must, or
// normalize would lose the small components beside them.
INLINE real safe_scale(real square) { return square < 1 ? PICK(0x1p100f, 0x1p700) : PICK(0x1p-66f, 0x1p-514); }

INLINE real rsqrt_of_normal(real x) {
#if SINGLE
    // One step of Newton's method would leave an error of 3 ulp, so this adds the second-order term.
    float estimate = __weft_rsqrt_estimate(x), error = mad(-x * estimate, estimate, 1.0f);
    return mad(estimate * error, mad(error, 0.375f, 0.5f), estimate);
#else
    return 1 / sqrt(x);
#endif
}

#if SINGLE
COLD float rsqrt_by_division(float x) { return 1 / sqrt(x); }

CONST_OVERLOAD float rsqrt(float x) {
    float result = rsqrt_of_normal(x);
    if (UNLIKELY(!is_positive_normal(x))) result = rsqrt_by_division(x);
    return result;
}
#endif

CONST_OVERLOAD real cbrt(real x) {
    const real third = (real)1 / 3;
    Split parts = split(fabs(x));
    real rounded = mad(parts.exponent, third, SHIFTER), left_over = mad(rounded - SHIFTER, (real)-3, parts.exponent);
    real cube = (1 + parts.fraction) * power_from_rounded(left_over + SHIFTER, 0);

    // Newton's method is applied to the inverse cube root, for which it needs no division. A last step corrects the
    // root itself.
    real inverse = POLYNOMIAL(cube, inverse_cbrt_series);
#pragma unroll
    for (int i = 0; i < PICK(1, 2); i++)
        inverse = mad(inverse * third, mad(-cube * inverse, inverse * inverse, (real)1), inverse);
    real slope = inverse * inverse, root = cube * slope;
    root = mad(mad(-root * root, root, cube), slope * third, root);
    return is_finite(parts.exponent) ? copysign(root * power_from_rounded(rounded, 0), x) : x + x;
}

COLD real rescaled_hypot(real x, real y, real scale) {
    if (fabs(x) == INFINITY || fabs(y) == INFINITY) return INFINITY;
    x *= scale;
    y *= scale;
    return sqrt(mad(x, x, y * y)) / scale;
}

CONST_OVERLOAD real hypot(real x, real y) {
    real square = mad(x, x, y * y), result = sqrt(square);
    if (UNLIKELY(!is_safe_square(square))) result = rescaled_hypot(x, y, safe_scale(square));
    return result;
}
