// The geometric functions dot, cross, length, distance and normalize. Lengths are the square root of the sum of
// squares, taken directly. Only if that sum overflows or underflows is the vector scaled and the sum taken again.
//
// libclc supplies dot, length and distance for scalars. Its others are not used because its length and normalize take
// up to 1.5 and 4.7 times the instructions, its normalize turns a scalar NaN into zero, and its cross of a vector with
// itself need not be zero. Its dot adds the products in another order, which spills more registers in the benchmark
// ray_spheres.
#pragma once

#include "builtins/maths/roots.h"

CONST_OVERLOAD real dot(REAL(2) a, REAL(2) b) { return mad(a.y, b.y, a.x * b.x); }
CONST_OVERLOAD real dot(REAL(3) a, REAL(3) b) { return mad(a.z, b.z, dot(a.xy, b.xy)); }
CONST_OVERLOAD real dot(REAL(4) a, REAL(4) b) { return mad(a.w, b.w, dot(a.xyz, b.xyz)); }

// The products are not fused with the subtraction, so that cross(a, a) is exactly zero.
CONST_OVERLOAD REAL(3) cross(REAL(3) a, REAL(3) b) { return a.yzx * b.zxy - a.zxy * b.yzx; }
CONST_OVERLOAD REAL(4) cross(REAL(4) a, REAL(4) b) { return (REAL(4))(cross(a.xyz, b.xyz), 0); }

CONST_OVERLOAD real normalize(real p) { return p == 0 || is_nan(p) ? p : copysign((real)1, p); }

#define LENGTH_FUNCTIONS(n, T)                                                                                         \
    CONST_OVERLOAD real length(T p) {                                                                                  \
        real square = dot(p, p), result = sqrt(square);                                                                \
        if (UNLIKELY(!is_safe_square(square))) {                                                                       \
            p *= safe_scale(square);                                                                                   \
            result = sqrt(dot(p, p)) / safe_scale(square);                                                             \
        }                                                                                                              \
        return result;                                                                                                 \
    }                                                                                                                  \
    CONST_OVERLOAD real distance(T p, T q) { return length(p - q); }                                                   \
    CONST_OVERLOAD T normalize(T p) {                                                                                  \
        real square = dot(p, p);                                                                                       \
        if (UNLIKELY(!is_safe_square(square))) {                                                                       \
            p *= safe_scale(square);                                                                                   \
            if (dot(p, p) == INFINITY) p = copysign(fabs(p) == INFINITY ? (T)1 : (T)0, p);                             \
            square = dot(p, p) == 0 ? 1 : dot(p, p);                                                                   \
        }                                                                                                              \
        return p * rsqrt_of_normal(square);                                                                            \
    }
WITH_TYPE(2, LENGTH_FUNCTIONS)
WITH_TYPE(3, LENGTH_FUNCTIONS)
WITH_TYPE(4, LENGTH_FUNCTIONS)
