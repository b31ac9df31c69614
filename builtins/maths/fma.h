// fma, which must round only once even on a CPU without the instruction. There it is emulated by Boldo and Melquiond's
// method: the exact product is added with rounding to odd, after which a second rounding to fewer bits gives the
// correct result. libclc's is not used because on such a CPU it would call the C library.
#pragma once

#include "builtins/maths/decompose.h"

// a + b, rounded to odd: if it is inexact, it becomes whichever of its two neighbours has an odd significand.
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
    Pair product = two_product(frexp_of(a, &a_exponent), frexp_of(b, &b_exponent));
    double addend = frexp_of(c, &c_exponent);
    int exponent = a_exponent + b_exponent, gap = c_exponent - exponent;
    if (gap > 60 || !is_finite(c)) return c;

    // An addend far below the product can only break a tie, so it may be scaled up to avoid underflow.
    Pair upper = two_sum(product.high, addend * power_of_two(clamp_exponent(gap, -200)));
    Pair sum = two_sum(upper.high, sum_rounded_to_odd(upper.low, product.low));

    // A subnormal result has fewer bits. Adding the smallest normal number, and subtracting it again, rounds to those.
    double smallest = power_of_two(clamp_exponent(1 - EXPONENT_BIAS - exponent, -200));
    if (fabs(sum.high) < smallest && sum.high != 0) {
        double shift = copysign(smallest, sum.high);
        Pair shifted = two_sum(shift, sum.high);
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
