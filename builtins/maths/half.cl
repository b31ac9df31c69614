// The maths, common and geometric functions for the type half, which libclc lacks. Nearly all convert to float, call
// its function, and round the result, which is then within 0.52 ulp. A float has enough bits that rounding twice does
// no harm to a sum, a quotient or a square root, and enough range for the square of any half.
#include "builtins/maths/scalar_operands.h"

#define QUIET_NAN ((ushort)0x7e00)

#define WIDE(n, x) CAST(n, float, x)
#define NARROW(n, x) CAST(n, half, x)

#define UNARY_AS(n, name, of_float)                                                                                    \
    CONST_OVERLOAD half##n name(half##n x) { return NARROW(n, of_float(WIDE(n, x))); }
#define UNARY(n, name) UNARY_AS(n, name, name)
// These use the faster half_* function of float, which has seven bits more than a half needs, over all its range.
#define QUICK(n, name) UNARY_AS(n, name, half_##name)
#define BINARY(n, name)                                                                                                \
    CONST_OVERLOAD half##n name(half##n x, half##n y) { return NARROW(n, name(WIDE(n, x), WIDE(n, y))); }
#define WITH_INTEGER(n, name)                                                                                          \
    CONST_OVERLOAD half##n name(half##n x, int##n k) { return NARROW(n, name(WIDE(n, x), k)); }
#define TERNARY(n, name)                                                                                               \
    CONST_OVERLOAD half##n name(half##n x, half##n y, half##n z) {                                                     \
        return NARROW(n, name(WIDE(n, x), WIDE(n, y), WIDE(n, z)));                                                    \
    }

// clang-format off
#define THROUGH_FLOAT(n)                                                                                               \
    QUICK(n, exp) QUICK(n, exp2) QUICK(n, exp10) QUICK(n, log) QUICK(n, log2) QUICK(n, log10)                          \
    QUICK(n, sin) QUICK(n, cos) QUICK(n, tan)                                                                          \
    UNARY(n, expm1) UNARY(n, log1p) UNARY(n, logb) UNARY(n, sqrt) UNARY(n, cbrt) UNARY_AS(n, rsqrt, 1 / sqrt)          \
    UNARY(n, sinpi) UNARY(n, cospi) UNARY(n, tanpi)                                                                    \
    UNARY(n, asin) UNARY(n, acos) UNARY(n, atan) UNARY(n, asinpi) UNARY(n, acospi) UNARY(n, atanpi)                    \
    UNARY(n, sinh) UNARY(n, cosh) UNARY(n, tanh) UNARY(n, asinh) UNARY(n, acosh) UNARY(n, atanh)                       \
    UNARY(n, erf) UNARY(n, erfc) UNARY(n, tgamma) UNARY(n, lgamma)                                                     \
    UNARY(n, ceil) UNARY(n, floor) UNARY(n, trunc) UNARY(n, rint) UNARY(n, round)                                      \
    UNARY(n, sign) UNARY(n, degrees) UNARY(n, radians)                                                                 \
    BINARY(n, atan2) BINARY(n, atan2pi) BINARY(n, hypot) BINARY(n, pow) BINARY(n, powr)                                \
    BINARY(n, fmod) BINARY(n, remainder) BINARY(n, fdim) BINARY(n, step)                                               \
    BINARY(n, fmin) BINARY(n, fmax) BINARY(n, min) BINARY(n, max) BINARY(n, minmag) BINARY(n, maxmag)                  \
    WITH_INTEGER(n, ldexp) WITH_INTEGER(n, pown) WITH_INTEGER(n, rootn)                                                \
    TERNARY(n, clamp) TERNARY(n, mix) TERNARY(n, smoothstep)
// clang-format on
EACH_SIZE(THROUGH_FLOAT)

// The product is exact. The sum is rounded to odd, as in fma.h, so that it can be rounded again.
CONST_OVERLOAD half fma(half a, half b, half c) {
    float product = (float)a * (float)b, sum = product + c, c_part = sum - product;
    float error = (product - (sum - c_part)) + (c - c_part);
    uint towards_zero = as_uint(sum) - ((as_uint(sum) ^ as_uint(error)) >> 31);
    return (half)(error < 0 || error > 0 ? as_float(towards_zero | 1) : sum);
}
BY_COMPONENT_3(half, fma, half, half, half)

CONST_OVERLOAD half nextafter(half x, half y) {
    ushort neighbour = as_ushort(x) + ((x < y) == (x > 0) ? 1 : -1);
    half next = x == 0 ? copysign(HALF_MIN * HALF_EPSILON, y) : as_half(neighbour);
    return x == y ? y : isunordered(x, y) ? x + y : next;
}
BY_COMPONENT_2(half, nextafter, half, half)

#define OWN_FUNCTIONS(n)                                                                                               \
    CONST_OVERLOAD half##n fabs(half##n x) { return __builtin_elementwise_abs(x); }                                    \
    CONST_OVERLOAD half##n copysign(half##n x, half##n y) { return __builtin_elementwise_copysign(x, y); }             \
    CONST_OVERLOAD half##n mad(half##n a, half##n b, half##n c) { _Pragma("OPENCL FP_CONTRACT ON") return a * b + c; } \
    CONST_OVERLOAD half##n nan(ushort##n code) { return as_half##n((ushort##n)(code | QUIET_NAN)); }                   \
    CONST_OVERLOAD int##n ilogb(half##n x) { return ilogb(WIDE(n, x)); }
EACH_SIZE(OWN_FUNCTIONS)

WITH_SCALAR_OPERANDS(half)

#define MORE_SCALAR_OPERANDS(n)                                                                                        \
    CONST_OVERLOAD half##n mix(half##n x, half##n y, half weight) { return mix(x, y, (half##n)weight); }               \
    CONST_OVERLOAD half##n step(half edge, half##n x) { return step((half##n)edge, x); }                               \
    CONST_OVERLOAD half##n smoothstep(half low, half high, half##n x) {                                                \
        return smoothstep((half##n)low, (half##n)high, x);                                                             \
    }
EACH_VECTOR_SIZE(MORE_SCALAR_OPERANDS)

#define SECOND_HALF(n, space, name)                                                                                    \
    OVERLOAD half##n name(half##n x, space half##n *out) {                                                             \
        float##n second, first = name(WIDE(n, x), &second);                                                            \
        *out = NARROW(n, second);                                                                                      \
        return NARROW(n, first);                                                                                       \
    }
#define SECOND_INTEGER(n, space, name)                                                                                 \
    OVERLOAD half##n name(half##n x, space int##n *out) { return NARROW(n, name(WIDE(n, x), out)); }
#define SECOND_RESULTS(n, space)                                                                                       \
    SECOND_HALF(n, space, modf)                                                                                        \
    SECOND_HALF(n, space, sincos)                                                                                      \
    SECOND_INTEGER(n, space, frexp)                                                                                    \
    SECOND_INTEGER(n, space, lgamma_r)                                                                                 \
    OVERLOAD half##n remquo(half##n x, half##n y, space int##n *out) {                                                 \
        return NARROW(n, remquo(WIDE(n, x), WIDE(n, y), out));                                                         \
    }                                                                                                                  \
    OVERLOAD half##n fract(half##n x, space half##n *out) {                                                            \
        float##n whole, part = fract(WIDE(n, x), &whole), below_one = 1 - HALF_EPSILON / 2;                            \
        *out = NARROW(n, whole);                                                                                       \
        return NARROW(n, part > below_one ? below_one : part);                                                         \
    }
#define SECOND_RESULTS_IN(space) EACH_SIZE(SECOND_RESULTS, space)
EACH_WRITABLE_SPACE(SECOND_RESULTS_IN)

#define GEOMETRIC_FUNCTIONS(n)                                                                                         \
    CONST_OVERLOAD half dot(half##n a, half##n b) { return (half)dot(WIDE(n, a), WIDE(n, b)); }                        \
    CONST_OVERLOAD half length(half##n p) { return (half)fast_length(WIDE(n, p)); }                                    \
    CONST_OVERLOAD half distance(half##n p, half##n q) { return (half)fast_distance(WIDE(n, p), WIDE(n, q)); }         \
    UNARY(n, normalize)
GEOMETRIC_FUNCTIONS()
GEOMETRIC_FUNCTIONS(2)
GEOMETRIC_FUNCTIONS(3)
GEOMETRIC_FUNCTIONS(4)
BINARY(3, cross)
BINARY(4, cross)
