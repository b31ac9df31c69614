// fma, which must round once even on a CPU without the instruction. The method is Boldo and Melquiond's: a sum that
// is rounded to odd can be rounded again to fewer bits without harm.
#pragma once

#include "builtins/maths/decompose.h"

// An inexact sum becomes whichever of its two neighbours has an odd significand.
INLINE double sum_rounded_to_odd(double a, double b) {
    double sum = a + b, b_part = sum - a, error = (a - (sum - b_part)) + (b - b_part);
    ulong towards_zero = as_ulong(sum) - ((as_ulong(sum) ^ as_ulong(error)) >> 63);
    return error < 0 || error > 0 ? as_double(towards_zero | 1) : sum;
}

#if SINGLE
INLINE float emulated_fma(float a, float b, float c) { return (float)sum_rounded_to_odd((double)a * b, c); }
#else
COLD double emulated_fma(double a, double b, double c) {
    if (!is_finite(a) || !is_finite(b) || a == 0 || b == 0) return a * b + c;
    if (c == 0) return a * b;
    int a_exponent, b_exponent, c_exponent;
    Pair product = exact_product(frexp_of(a, &a_exponent), frexp_of(b, &b_exponent));
    double addend = frexp_of(c, &c_exponent);
    int exponent = a_exponent + b_exponent, gap = c_exponent - exponent;
    if (gap > 60 || !is_finite(c)) return c;

    // An addend far below the product only breaks ties.
    Pair upper = exact_sum(product.high, addend * power_of_two(clamp_exponent(gap, -200)));
    Pair sum = exact_sum(upper.high, sum_rounded_to_odd(upper.low, product.low));

    // A subnormal result has to round where it would after adding the smallest normal number.
    double smallest = power_of_two(clamp_exponent(1 - EXPONENT_BIAS - exponent, -200));
    if (fabs(sum.high) < smallest && sum.high != 0) {
        double shift = copysign(smallest, sum.high);
        Pair shifted = exact_sum(shift, sum.high);
        sum.high = copysign((shifted.high + sum_rounded_to_odd(shifted.low, sum.low)) - shift, shift);
    }
    return scale_far(sum.high, exponent);
}
#endif

CONST_OVERLOAD real fma(real a, real b, real c) {
    return __weft_has_fma() ? __builtin_elementwise_fma(a, b, c) : emulated_fma(a, b, c);
}

#define VECTOR_FMA(n, T)                                                                                               \
    CONST_OVERLOAD T fma(T x, T y, T z) {                                                                              \
        return __weft_has_fma() ? __builtin_elementwise_fma(x, y, z) : (T)(COMPONENTS_##n(CALL_3, fma));               \
    }
EACH_VECTOR_SIZE(WITH_TYPE, VECTOR_FMA)
