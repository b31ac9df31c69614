// erf, erfc, tgamma and lgamma_r. erf is a rational function, and erfc is exp(-x^2) times another. Below a magnitude of
// 12, tgamma is a polynomial around 1 and the recurrence gamma(x + 1) = x gamma(x). From there on it is Stirling's
// series. lgamma_r adds the sign to libclc's lgamma.
#pragma once

#include "builtins/maths/power.h"

// Beyond these, erf rounds to 1 and erfc to 0.
#define ERF_LIMIT PICK(3.92f, 5.93)
#define ERFC_LIMIT PICK(10.1f, 27.3)
#define STIRLING_START 12
#define SQRT_2_PI ((real)0x1.40d931ff62706p+1)

CONST_OVERLOAD real erf(real x) {
    real a = fabs(x), square = a * a;
    real result = a * (POLYNOMIAL(square, erf_numerator) / POLYNOMIAL(square, erf_denominator));
    return copysign(a > ERF_LIMIT ? 1 : at_most(result, 1), x);
}

CONST_OVERLOAD real erfc(real x) {
    real a = at_most(fabs(x), ERFC_LIMIT), denominator = POLYNOMIAL(a, erfc_denominator);
    real tail = exp_of_pair(two_product(-a, a)) * (denominator / mad(a, POLYNOMIAL(a, erfc_numerator), denominator));
    return x < 0 ? 2 - tail : tail;
}

// Computes gamma(1 + fraction), and steps from there to gamma(x) by the recurrence. Each factor x - k is exact.
INLINE real gamma_by_recurrence(real x) {
    real whole = rint(x), fraction = x - whole, product = 1;
    real inverse = mad(fraction, POLYNOMIAL(fraction, inverse_gamma_series), (real)1);
#pragma nounroll
    for (real k = 1; k < whole; k++) product *= x - k;
#pragma nounroll
    for (real k = 0; k >= whole; k--) product *= x - k;
    return whole > 0 ? product / inverse : 1 / inverse / product;
}

// Stirling's series, with the reflection formula for a negative x. The exponential alone could overflow where the
// result does not, so its square root is computed and multiplied in twice.
INLINE real gamma_by_stirling(real x) {
    real a = at_most(fabs(x), PICK(50.0f, 200.0)), inverse = 1 / a;
    Pair product = pair_times(log_as_pair(a), a - 0.5f), sum = fast_two_sum(product.high, -a);
    sum = fast_two_sum(sum.high, mad(inverse, POLYNOMIAL(inverse * inverse, stirling_series), sum.low + product.low));
    real power = copysign((real)0.5, x), root = exp_of_pair((Pair){sum.high * power, sum.low * power});
    return root * (x > 0 ? SQRT_2_PI : SQRT_2_PI / 2 / (a * sinpi(x))) * root;
}

CONST_OVERLOAD real tgamma(real x) {
    if (x < 0 && is_whole(x)) return NAN;
    return fabs(x) < STIRLING_START ? gamma_by_recurrence(x) : gamma_by_stirling(x);
}

// Gamma changes sign at each of its poles, where the sign is specified as 0.
INLINE real lgamma_r_of(real x, private int *sign) {
    *sign = !(x <= 0) ? 1 : is_whole(x) ? 0 : is_whole(floor(x) / 2) ? 1 : -1;
    return lgamma(x);
}
WITH_SECOND_RESULT(lgamma_r, int)
