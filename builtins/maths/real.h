// The format of `real`, and the small tools that all the functions share.
#pragma once

#include "builtins/overloads.h"
#include "builtins/primitives.h"

#define SINGLE PICK(1, 0)
#define FRACTION_BITS PICK(23, 52)
#define EXPONENT_BIAS PICK(127, 1023)
#define SMALLEST_NORMAL PICK(FLT_MIN, DBL_MIN)
#define EPSILON PICK(FLT_EPSILON, DBL_EPSILON)
#define SIGN_POSITION PICK(31, 63)
#define SIGN_BIT ((real_bits)1 << SIGN_POSITION)
#define FRACTION_MASK (((real_bits)1 << FRACTION_BITS) - 1)
// Adding this rounds a number to an integer, which then stands in the sum's low bits.
#define ROUNDER PICK(0x1.8p23f, 0x1.8p52)

#define INLINE static inline __attribute__((always_inline))
// The vectoriser skips a rare branch that no lane takes, and widens a cold function once for all its callers.
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define COLD static __attribute__((noinline, const))

// These expand `real` before they paste it.
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b
#define REAL(size) JOIN(real, size)
#define WITH_TYPE(size, F) F(size, REAL(size))

// The unevaluated sum of two numbers, which has about twice the precision of one.
typedef struct {
    real high, low;
} Pair;

INLINE real_bits bits_of(real x) { return __builtin_astype(x, real_bits); }
INLINE real from_bits(real_bits bits) { return __builtin_astype(bits, real); }

INLINE real_bits sign_of(real x) { return bits_of(x) & SIGN_BIT; }
INLINE real flip_sign(real x, real_bits sign) { return from_bits(bits_of(x) ^ sign); }

// One instruction each. A NaN in x comes through.
INLINE real at_most(real x, real limit) { return limit < x ? limit : x; }
INLINE real at_least(real x, real limit) { return limit > x ? limit : x; }

INLINE bool is_nan(real x) { return x != x; }
INLINE bool is_finite(real x) { return fabs(x) < INFINITY; }
INLINE bool is_positive_normal(real x) {
    return bits_of(x) - bits_of(SMALLEST_NORMAL) < bits_of(INFINITY) - bits_of(SMALLEST_NORMAL);
}

// For a normal result only.
INLINE real power_of_two(int n) { return from_bits((real_bits)(n + EXPONENT_BIAS) << FRACTION_BITS); }

// 2^(n + offset), where rounded = n + ROUNDER.
INLINE real power_from_rounded(real rounded, int offset) {
    return from_bits((bits_of(rounded) << FRACTION_BITS) + bits_of(power_of_two(offset)));
}

// Horner's rule. A long polynomial's upper terms run as two chains, even and odd, to halve the latency.
INLINE real horner(real x, constant real *coefficients, int count) {
    int next = count - 2;
    real sum = coefficients[count - 1];
    if (count > 8) {
        real square = x * x, other = coefficients[next--];
#pragma unroll
        for (; next > 2; next -= 2) {
            sum = mad(sum, square, coefficients[next]);
            other = mad(other, square, coefficients[next - 1]);
        }
        sum = mad(sum, x, other);
    }
#pragma unroll
    for (; next >= 0; next--) sum = mad(sum, x, coefficients[next]);
    return sum;
}
#define POLYNOMIAL(x, coefficients) horner(x, coefficients, sizeof coefficients / sizeof(real))

INLINE Pair exact_sum(real a, real b) {
    real sum = a + b, b_part = sum - a;
    return (Pair){sum, (a - (sum - b_part)) + (b - b_part)};
}

// Cheaper, but needs |a| >= |b| or a = 0.
INLINE Pair exact_ordered_sum(real a, real b) {
    real sum = a + b;
    return (Pair){sum, (a - sum) + b};
}

// Exact unless it underflows. Without FMA this is Dekker's product, and b must not be close to overflowing.
INLINE Pair exact_product(real a, real b) {
    real product = a * b;
    if (__weft_has_fma()) return (Pair){product, __builtin_elementwise_fma(a, b, -product)};
    const real_bits unit = (real_bits)1 << (FRACTION_BITS / 2 + 1);
    real a_high = from_bits(bits_of(a) & -unit), a_low = a - a_high;
    real b_high = from_bits((bits_of(b) + unit / 2) & -unit), b_low = b - b_high;
    return (Pair){product, (((a_high * b_high - product) + a_low * b_high) + a_high * b_low) + a_low * b_low};
}

// c - a * b with one rounding, where a * b is zero or within a factor of two of c.
INLINE real residual(real c, real a, real b) {
    if (__weft_has_fma()) return __builtin_elementwise_fma(-a, b, c);
    Pair product = exact_product(a, b);
    return (c - product.high) - product.low;
}

// Overloads of `real name(real x, second *out)` for every address space and size, given `real name##_of` with a
// private pointer.
#define WITH_SECOND_RESULT(name, second) EACH_WRITABLE_SPACE(SECOND_RESULT_IN, name, second)
#define SECOND_RESULT_IN(space, name, second)                                                                          \
    OVERLOAD real name(real x, space second *out) {                                                                    \
        second other;                                                                                                  \
        real result = name##_of(x, &other);                                                                            \
        *out = other;                                                                                                  \
        return result;                                                                                                 \
    }                                                                                                                  \
    EACH_VECTOR_SIZE(VECTOR_SECOND_RESULT, space, name, second)
// Not a loop: the inliner must see how many copies of a large function it would make.
#define COMPONENT_RESULTS(s, name) results.s = name(x.s, &other), others.s = other
#define VECTOR_SECOND_RESULT(n, space, name, second)                                                                   \
    OVERLOAD REAL(n) name(REAL(n) x, space second##n *out) {                                                           \
        second other;                                                                                                  \
        second##n others = 0;                                                                                          \
        REAL(n) results = 0;                                                                                           \
        COMPONENTS_##n(COMPONENT_RESULTS, name);                                                                       \
        *out = others;                                                                                                 \
        return results;                                                                                                \
    }
