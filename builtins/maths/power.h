// pow, powr, pown and rootn, computed as exp(y ln x). The exponential magnifies any error in its argument, so the
// logarithm and the product are kept in extra precision, as pairs. Small whole exponents use multiplications instead.
#pragma once

#include "builtins/maths/logarithm.h"

// Up to this exponent, repeated multiplication stays within the 16 ulp allowed.
#define SMALL_POWER_LIMIT 15

INLINE Pair pair_times(Pair a, real b) {
    Pair product = two_product(b, a.high);
    return (Pair){product.high, mad(a.low, b, product.low)};
}

// powr(x, y). It needs no special cases: for zeros, infinities and NaNs the arithmetic gives the specified results.
INLINE real positive_power(real x, real y) { return exp_of_pair(pair_times(log_as_pair(x), y)); }

INLINE real positive_power_by_pair(real x, Pair y) {
    Pair logarithm = log_as_pair(x), product = pair_times(logarithm, y.high);
    return exp_of_pair((Pair){product.high, mad(logarithm.high, y.low, product.low)});
}

// x^n for n from 0 to SMALL_POWER_LIMIT, by squaring. With a constant n, only the products that it needs remain.
INLINE real small_power(real x, int n) {
    real square = x * x, fourth = square * square;
    return (n & 1 ? x : 1) * (n & 2 ? square : 1) * ((n & 4 ? fourth : 1) * (n & 8 ? fourth * fourth : 1));
}

INLINE bool is_whole(real x) { return x == rint(x); }
INLINE bool is_small_power(real y) { return y == at_least(at_most(rint(y), SMALL_POWER_LIMIT), 0); }

// Turns powr(|x|, y) into pow(x, y), by applying the sign and the special cases in which the two differ.
COLD real finish_pow(real magnitude, real x, real y) {
    if (y == 0 || x == 1 || (x == -1 && fabs(y) == INFINITY)) return 1;
    if (is_whole(y)) return is_whole(y / 2) ? magnitude : copysign(magnitude, x);
    return x < 0 && is_finite(x) ? NAN : magnitude;
}

CONST_OVERLOAD real powr(real x, real y) { return positive_power(x, y); }

CONST_OVERLOAD real pow(real x, real y) {
    if (UNLIKELY(is_small_power(y))) return small_power(x, (int)y);
    if (UNLIKELY(y == 0.5f)) return x == -INFINITY ? INFINITY : sqrt(x) + 0;
    real result = positive_power(fabs(x), y);
    if (UNLIKELY((x <= 0) | is_nan(result))) result = finish_pow(result, x, y);
    return result;
}

CONST_OVERLOAD real pown(real x, int n) {
    if ((uint)n <= SMALL_POWER_LIMIT) return small_power(x, n);
    real magnitude =
        SINGLE ? positive_power_by_pair(fabs(x), fast_two_sum(n & ~0xff, n & 0xff)) : positive_power(fabs(x), n);
    return n & 1 ? copysign(magnitude, x) : magnitude;
}

CONST_OVERLOAD real rootn(real x, int n) {
    real inverse = 1 / (real)n;
    real magnitude = positive_power_by_pair(n & 1 ? fabs(x) : x, (Pair){inverse, residual(1, inverse, n) * inverse});
    return n == 0 ? NAN : n & 1 ? copysign(magnitude, x) : magnitude;
}
