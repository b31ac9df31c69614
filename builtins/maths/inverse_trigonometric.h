// asin, acos, atan, atan2 and their pi forms. A polynomial gives asin on [0, 1/2], and larger arguments are reduced to
// that by acos a = 2 asin sqrt((1 - a) / 2). Another gives atan on [0, 1], and larger arguments are reduced by atan a =
// pi / 2 - atan(1 / a).
#pragma once

#include "builtins/maths/real.h"

// pi / 2 - angle. The second constant is what the first lost in rounding, about a third of an ulp.
INLINE real complement(real angle) { return (real)M_PI_2 - (angle - PICK(-0x1.777a5cp-25f, 0x1.1a62633145c07p-54)); }

// Gives asin a for 0 <= a <= 1/2, and acos(a) / 2 above that.
INLINE real folded_asin(real a) {
    real square = at_most(a * a, mad(a, (real)-0.5, (real)0.5)), sine = a > 0.5f ? sqrt(square) : a;
    return mad(sine * square, POLYNOMIAL(square, asin_series), sine);
}

CONST_OVERLOAD real asin(real x) {
    real angle = folded_asin(fabs(x));
    return copysign(fabs(x) > 0.5f ? complement(2 * angle) : angle, x);
}

CONST_OVERLOAD real acos(real x) {
    real angle = flip_sign(folded_asin(fabs(x)), sign_of(x));
    return fabs(x) > 0.5f ? mad(angle, (real)2, x < 0 ? (real)M_PI : 0) : complement(angle);
}

// atan t, for 0 <= t <= 1.
INLINE real octant_atan(real t) {
    real square = t * t;
    return mad(t * square, POLYNOMIAL(square, atan_series), t);
}

CONST_OVERLOAD real atan(real x) {
    real a = fabs(x), angle = octant_atan(at_most(a, 1 / a));
    return copysign(a > 1 ? complement(angle) : angle, x);
}

CONST_OVERLOAD real atan2(real y, real x) {
    real across = fabs(x), up = fabs(y);
    real angle = octant_atan(at_most(up, across) / at_least(across, up));
    angle = up > across ? complement(angle) : angle;
    // With equal magnitudes the quotient may have been 0 / 0 or infinity / infinity.
    angle = up == across ? (up == 0 ? 0 : (real)M_PI_4) : angle;
    return copysign(sign_of(x) ? (real)M_PI - angle : angle, y);
}

// Dividing, unlike multiplying by 1 / pi, makes the multiples of pi / 4 exact.
CONST_OVERLOAD real asinpi(real x) { return asin(x) / (real)M_PI; }
CONST_OVERLOAD real acospi(real x) { return acos(x) / (real)M_PI; }
CONST_OVERLOAD real atanpi(real x) { return atan(x) / (real)M_PI; }
CONST_OVERLOAD real atan2pi(real y, real x) { return atan2(y, x) / (real)M_PI; }
