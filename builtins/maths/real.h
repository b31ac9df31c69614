// What all the maths functions share: the layout of the floating-point type `real`, access to its bits, polynomial
// evaluation, and sums and products that also give their rounding error.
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
// Adding this to a number below 2^(FRACTION_BITS - 1) rounds it to an integer, which can be read from the sum's low
// bits. Subtracting it again gives that integer as a real. The code calls such a sum `rounded`.
#define SHIFTER PICK(0x1.8p23f, 0x1.8p52)

// Vectorised code jumps over an UNLIKELY branch if no lane takes it. A COLD function stays out of line, and is
// vectorised once for all its callers.
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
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

// Unlike fmin and fmax, these are one instruction each, and give a NaN if x is one.
INLINE real at_most(real x, real limit) { return limit < x ? limit : x; }
INLINE real at_least(real x, real limit) { return limit > x ? limit : x; }

INLINE bool is_nan(real x) { return x != x; }
INLINE bool is_finite(real x) { return fabs(x) < INFINITY; }
INLINE bool is_positive_normal(real x) {
    return bits_of(x) - bits_of(SMALLEST_NORMAL) < bits_of(INFINITY) - bits_of(SMALLEST_NORMAL);
}

// 2^n, which must be a normal number.
INLINE real power_of_two(int n) { return from_bits((real_bits)(n + EXPONENT_BIAS) << FRACTION_BITS); }

// 2^(n + offset), where rounded = n + SHIFTER.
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
// The polynomial less its constant term, divided by x.
#define UPPER_TERMS(x, coefficients) horner(x, coefficients + 1, sizeof coefficients / sizeof(real) - 1)

// Knuth's TwoSum: a + b, and its rounding error.
INLINE Pair two_sum(real a, real b) {
    real sum = a + b, b_part = sum - a;
    return (Pair){sum, (a - (sum - b_part)) + (b - b_part)};
}

// Dekker's Fast2Sum, which is cheaper, but needs |a| >= |b| or a = 0.
INLINE Pair fast_two_sum(real a, real b) {
    real sum = a + b;
    return (Pair){sum, (a - sum) + b};
}

// a * b and its rounding error, which is exact unless it underflows. Without FMA this is Dekker's product, and b must
// not be close to overflowing.
INLINE Pair two_product(real a, real b) {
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
    Pair product = two_product(a, b);
    return (c - product.high) - product.low;
}

// Defines `real name(real x, second *out)` for every address space and vector size. The work is done by `real
// name##_of(real x, private second *out)`.
#define WITH_SECOND_RESULT(name, second) EACH_WRITABLE_SPACE(SECOND_RESULT_IN, name, second)
#define SECOND_RESULT_IN(space, name, second)                                                                          \
    OVERLOAD real name(real x, space second *out) {                                                                    \
        second other;                                                                                                  \
        real result = name##_of(x, &other);                                                                            \
        *out = other;                                                                                                  \
        return result;                                                                                                 \
    }                                                                                                                  \
    EACH_VECTOR_SIZE(VECTOR_SECOND_RESULT, space, name, second)
// The calls are written out and not in a loop, so that the inliner sees how many copies of a large function it would
// make.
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
