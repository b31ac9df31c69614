// The faster, less accurate functions of float: half_*, native_*, fast_normalize, and the relaxed_* forms that the
// compiler calls in place of sin, pow and others under -cl-unsafe-math-optimizations. They use shorter polynomials,
// good to about 18 bits, and a simpler range reduction, and may flush subnormals to zero.
//
// libclc's are not used because its half_* are the full functions, its native transcendentals would call the C library
// for each lane, and its native_rsqrt gives NaN at zero. It supplies fast_length, fast_distance, half_divide,
// half_recip, half_sqrt and native_sqrt.
#pragma once

#include "builtins/maths/geometric.h"
#include "builtins/maths/power.h"
#include "builtins/maths/trigonometric.h"

// 2^x = 2^floor(x) * 2^rest. At the limits of x, the exponent field of the first factor makes it zero or infinity.
INLINE float quick_exp2(float x) {
    x = at_least(at_most(x, EXPONENT_BIAS + 1), -EXPONENT_BIAS);
    float whole = floor(x), rest = x - whole;
    return mad(POLYNOMIAL(rest, quick_exp2_series), rest, 1.0f) * power_from_rounded(whole + SHIFTER, 0);
}

INLINE float quick_log2(float x) {
    Split parts = split(x);
    return mad(POLYNOMIAL(parts.fraction, quick_log2_series), parts.fraction, parts.exponent);
}

INLINE float quick_powr(float x, float y) { return quick_exp2(y * quick_log2(x)); }

// Writes x as pi (n + rest), with |rest| <= 1/2. The `quadrant` is the sign bit of (-1)^n. The product with 1 / pi is
// rounded, so the absolute error grows in proportion to x.
INLINE Angle quick_angle(float x) {
    float half_turns = x * M_1_PI_F;
    return (Angle){bits_of(half_turns + SHIFTER) << SIGN_POSITION, half_turns - rint(half_turns)};
}

INLINE float quick_sin(float x) {
    Angle angle = quick_angle(x);
    return flip_sign(angle.rest * POLYNOMIAL(angle.rest * angle.rest, quick_sinpi_series), angle.quadrant);
}

INLINE float quick_cos(float x) {
    Angle angle = quick_angle(x);
    float square = angle.rest * angle.rest;
    return flip_sign(mad(square, POLYNOMIAL(square, quick_cospi_series), 1.0f), angle.quadrant);
}

// The processor's estimate and one step of Newton's method. If the estimate is zero or infinite, the step's factor is
// NaN or infinite, and fmin replaces it with 2.
INLINE float quick_rsqrt(float x) {
    float estimate = __weft_rsqrt_estimate(x);
    return estimate * fmin(fabs(mad(x * estimate, estimate * -0.5f, 1.5f)), 2.0f);
}

#define UNARY(name, expression)                                                                                        \
    CONST_OVERLOAD float name(float x) { return expression; }                                                          \
    BY_COMPONENT_1(float, name, float)
#define BINARY(name, expression)                                                                                       \
    CONST_OVERLOAD float name(float x, float y) { return expression; }                                                 \
    BY_COMPONENT_2(float, name, float, float)

#define EXPONENTIALS_AND_LOGARITHMS(prefix)                                                                            \
    UNARY(prefix##exp, quick_exp2((float)M_LOG2E *x))                                                                  \
    UNARY(prefix##exp2, quick_exp2(x))                                                                                 \
    UNARY(prefix##exp10, quick_exp2((x) * LOG2_10))                                                                    \
    UNARY(prefix##log, quick_log2(x) * M_LN2_F)                                                                        \
    UNARY(prefix##log2, quick_log2(x))                                                                                 \
    UNARY(prefix##log10, quick_log2(x) * (LOG10_2_HIGH + LOG10_2_LOW))                                                 \
    BINARY(prefix##powr, quick_powr(x, y))
EXPONENTIALS_AND_LOGARITHMS(half_)
EXPONENTIALS_AND_LOGARITHMS(native_)

// half_sin, half_cos and half_tan must keep a relative error up to 2^16, so they are the full functions without the
// path for large angles. From 2^22 on the reduction would fail, so the angle is taken as zero, which keeps sine and
// cosine within [-1, 1]. x - x is that zero, or NaN for an infinite angle.
INLINE Angle limited_angle(float x) { return reduce_moderate_angle(fabs(x) < 0x1p22f ? fabs(x) : x - x); }
UNARY(half_sin, flip_sign(sine_of(limited_angle(x)), sign_of(x)))
UNARY(half_cos, cosine_of(limited_angle(x)))
UNARY(half_tan, flip_sign(tangent_of(limited_angle(x)), sign_of(x)))
UNARY(half_rsqrt, __weft_rsqrt_estimate(x))

UNARY(native_sin, quick_sin(x))
UNARY(native_cos, quick_cos(x))
UNARY(native_tan, quick_sin(x) / quick_cos(x))
UNARY(native_rsqrt, quick_rsqrt(x))

UNARY(relaxed_sin, quick_sin(x))
UNARY(relaxed_cos, quick_cos(x))
UNARY(relaxed_tan, half_tan(x))
UNARY(relaxed_exp10, native_exp10(x))
BINARY(relaxed_powr, quick_powr(x, y))

CONST_OVERLOAD float relaxed_pow(float x, float y) {
    if (UNLIKELY(is_small_power(y))) return small_power(x, (int)y);
    float result = quick_powr(fabs(x), y);
    if (UNLIKELY((x <= 0) | is_nan(result))) result = finish_pow(result, x, y);
    return result;
}
BY_COMPONENT_2(float, relaxed_pow, float, float)

INLINE float relaxed_sincos_of(float x, private float *cosine) {
    *cosine = quick_cos(x);
    return quick_sin(x);
}
WITH_SECOND_RESULT(relaxed_sincos, float)

// The processor's division is as quick as a refined estimate. libclc's versions let LLVM multiply by a rounded
// reciprocal instead, so that a whole quotient may come out inexact.
#define DIVISIONS(n, T)                                                                                                \
    CONST_OVERLOAD T native_divide(T x, T y) { return x / y; }                                                         \
    CONST_OVERLOAD T native_recip(T x) { return 1 / x; }
EACH_SIZE(WITH_TYPE, DIVISIONS)

// libclc's fast_normalize divides by a square root, and for a scalar turns a NaN into zero.
CONST_OVERLOAD float fast_normalize(float p) { return normalize(p); }
#define FAST_NORMALIZE(T)                                                                                              \
    CONST_OVERLOAD T fast_normalize(T p) { return p * (dot(p, p) < FLT_MIN ? 1 : half_rsqrt(dot(p, p))); }
FAST_NORMALIZE(float2)
FAST_NORMALIZE(float3)
FAST_NORMALIZE(float4)
