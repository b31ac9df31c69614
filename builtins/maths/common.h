// fmin, fmax, fdim, min, max, clamp and sign, which take a few instructions each and work on whole vectors. libclc's
// are not used because the first six take from 1.1 to 2.6 times the instructions, and its sign gives -0 for some NaNs.
// libclc supplies the other simple functions, such as fabs, floor, sqrt, mad, mix and smoothstep.
#pragma once

#include "builtins/maths/real.h"
#include "builtins/maths/scalar_operands.h"

#define SIMPLE_FUNCTIONS(n, T)                                                                                         \
    CONST_OVERLOAD T fmin(T x, T y) { return __builtin_elementwise_minnum(x, y); }                                     \
    CONST_OVERLOAD T fmax(T x, T y) { return __builtin_elementwise_maxnum(x, y); }                                     \
    CONST_OVERLOAD T fdim(T x, T y) { return x <= y ? (T)0 : x - y; }                                                  \
    CONST_OVERLOAD T min(T x, T y) { return y < x ? y : x; }                                                           \
    CONST_OVERLOAD T max(T x, T y) { return x < y ? y : x; }                                                           \
    CONST_OVERLOAD T clamp(T x, T low, T high) { return fmin(fmax(x, low), high); }                                    \
    CONST_OVERLOAD T sign(T x) { return x == x ? copysign(x == 0 ? (T)0 : (T)1, x) : (T)0; }

EACH_SIZE(WITH_TYPE, SIMPLE_FUNCTIONS)
WITH_SCALAR_OPERANDS(real)
