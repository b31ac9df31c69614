// sin, cos, sincos, tan, sinpi, cospi and tanpi. angle.h reduces the argument to a quadrant and a rest of at most pi /
// 4. One polynomial gives the rest's sine and another its cosine, the quadrant selects one and its sign, and the
// tangent is their quotient. All share this code, so a kernel that calls several for one angle computes it once.
#pragma once

#include "builtins/maths/angle.h"

INLINE real sine_of(Angle angle) {
    real r = angle.rest, square = r * r;
    real sine = mad(r * square, POLYNOMIAL(square, sin_series), r);
    real cosine = mad(square, POLYNOMIAL(square, cos_series), (real)1);
    return flip_sign(angle.quadrant & 1 ? cosine : sine, (angle.quadrant & 2) << (SIGN_POSITION - 1));
}

INLINE real cosine_of(Angle angle) { return sine_of((Angle){angle.quadrant + 1, angle.rest}); }
INLINE real tangent_of(Angle angle) { return sine_of(angle) / cosine_of(angle); }

CONST_OVERLOAD real sin(real x) { return flip_sign(sine_of(reduce_angle(fabs(x))), sign_of(x)); }
CONST_OVERLOAD real cos(real x) { return cosine_of(reduce_angle(fabs(x))); }
CONST_OVERLOAD real tan(real x) { return flip_sign(tangent_of(reduce_angle(fabs(x))), sign_of(x)); }

INLINE real sincos_of(real x, private real *cosine) {
    Angle angle = reduce_angle(fabs(x));
    *cosine = cosine_of(angle);
    return flip_sign(sine_of(angle), sign_of(x));
}
WITH_SECOND_RESULT(sincos, real)

// Adding zero turns -0 into +0, which gives every zero and pole its specified sign.
CONST_OVERLOAD real sinpi(real x) { return flip_sign(sine_of(reduce_half_turns(fabs(x))) + 0, sign_of(x)); }
CONST_OVERLOAD real cospi(real x) { return cosine_of(reduce_half_turns(fabs(x))) + 0; }
CONST_OVERLOAD real tanpi(real x) { return sinpi(x) / cospi(x); }
