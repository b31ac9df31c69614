// dot, cross, length, distance and normalize.
#pragma once

#include "builtins/maths/roots.h"

CONST_OVERLOAD real dot(REAL(2) a, REAL(2) b) { return mad(a.y, b.y, a.x * b.x); }
CONST_OVERLOAD real dot(REAL(3) a, REAL(3) b) { return mad(a.z, b.z, dot(a.xy, b.xy)); }
CONST_OVERLOAD real dot(REAL(4) a, REAL(4) b) { return mad(a.w, b.w, dot(a.xyz, b.xyz)); }

// Not fused, so that a vector's product with itself is exactly zero.
CONST_OVERLOAD REAL(3) cross(REAL(3) a, REAL(3) b) { return a.yzx * b.zxy - a.zxy * b.yzx; }
CONST_OVERLOAD REAL(4) cross(REAL(4) a, REAL(4) b) { return (REAL(4))(cross(a.xyz, b.xyz), 0); }

CONST_OVERLOAD real normalize(real p) { return p == 0 || is_nan(p) ? p : copysign((real)1, p); }

#define MEASURES(n, T)                                                                                                 \
    CONST_OVERLOAD real length(T p) {                                                                                  \
        real square = dot(p, p), result = sqrt(square);                                                                \
        if (RARELY(!is_safe_square(square))) {                                                                         \
            p *= safe_scale(square);                                                                                   \
            result = sqrt(dot(p, p)) / safe_scale(square);                                                             \
        }                                                                                                              \
        return result;                                                                                                 \
    }                                                                                                                  \
    CONST_OVERLOAD real distance(T p, T q) { return length(p - q); }                                                   \
    CONST_OVERLOAD T normalize(T p) {                                                                                  \
        real square = dot(p, p);                                                                                       \
        if (RARELY(!is_safe_square(square))) {                                                                         \
            p *= safe_scale(square);                                                                                   \
            if (dot(p, p) == INFINITY) p = copysign(fabs(p) == INFINITY ? (T)1 : (T)0, p);                             \
            square = dot(p, p) == 0 ? 1 : dot(p, p);                                                                   \
        }                                                                                                              \
        return p * rsqrt_of_normal(square);                                                                            \
    }
WITH_TYPE(2, MEASURES)
WITH_TYPE(3, MEASURES)
WITH_TYPE(4, MEASURES)
