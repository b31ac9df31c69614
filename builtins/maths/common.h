// The functions that are an instruction or a few: they work on whole vectors.
#pragma once

#include "builtins/maths/real.h"
#include "builtins/maths/scalar_operands.h"

#define ELEMENTWISE(n, name)                                                                                           \
    CONST_OVERLOAD REAL(n) name(REAL(n) x) { return __builtin_elementwise_##name(x); }

#define SIMPLE_FUNCTIONS(n, T)                                                                                         \
    ELEMENTWISE(n, ceil)                                                                                               \
    ELEMENTWISE(n, floor)                                                                                              \
    ELEMENTWISE(n, trunc)                                                                                              \
    ELEMENTWISE(n, rint)                                                                                               \
    ELEMENTWISE(n, sqrt)                                                                                               \
    CONST_OVERLOAD T fabs(T x) { return __builtin_elementwise_abs(x); }                                                \
    CONST_OVERLOAD T copysign(T x, T y) { return __builtin_elementwise_copysign(x, y); }                               \
    CONST_OVERLOAD T round(T x) { return trunc(x + copysign((T)(0.5f - EPSILON / 4), x)); }                            \
    CONST_OVERLOAD T mad(T a, T b, T c) { _Pragma("OPENCL FP_CONTRACT ON") return a * b + c; }                         \
    CONST_OVERLOAD T fmin(T x, T y) { return __builtin_elementwise_minnum(x, y); }                                     \
    CONST_OVERLOAD T fmax(T x, T y) { return __builtin_elementwise_maxnum(x, y); }                                     \
    CONST_OVERLOAD T fdim(T x, T y) { return x <= y ? (T)0 : x - y; }                                                  \
    CONST_OVERLOAD T min(T x, T y) { return y < x ? y : x; }                                                           \
    CONST_OVERLOAD T max(T x, T y) { return x < y ? y : x; }                                                           \
    CONST_OVERLOAD T clamp(T x, T low, T high) { return fmin(fmax(x, low), high); }                                    \
    CONST_OVERLOAD T mix(T x, T y, T share) { return mad(y - x, share, x); }                                           \
    CONST_OVERLOAD T sign(T x) { return x == x ? copysign(x == 0 ? (T)0 : (T)1, x) : (T)0; }                           \
    CONST_OVERLOAD T step(T edge, T x) { return x < edge ? (T)0 : (T)1; }                                              \
    CONST_OVERLOAD T smoothstep(T low, T high, T x) {                                                                  \
        T t = clamp((x - low) / (high - low), (T)0, (T)1);                                                             \
        return t * t * mad(t, (T) - 2, (T)3);                                                                          \
    }

EACH_SIZE(WITH_TYPE, SIMPLE_FUNCTIONS)
WITH_SCALAR_OPERANDS(real)
