// The table of maths functions under test, with their exact values, sample arguments and the error in ulps. The exact
// values come from glibc's long double functions, which have eleven bits more than a double.
#include "tests/builtins/maths/harness/reference.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define EXACT(name, expression)                                                                                        \
    static long double exact_##name(long double x, long double y) {                                                    \
        (void)y;                                                                                                       \
        return expression;                                                                                             \
    }
// clang-format off
#define OF_X_IN_LIBM(F) \
    F(acos, 4, -1, 1) F(acosh, 4, 1, 4) F(asin, 4, -1, 1) F(asinh, 4, -3, 3) \
    F(atan, 5, -4, 4) F(atanh, 5, -1, 1) F(cbrt, 2, -9, 9) F(ceil, 0, -9, 9) \
    F(cos, 4, -20, 20) F(cosh, 4, -5, 5) F(erf, 16, -6, 6) F(erfc, 16, -2, 28) \
    F(exp, 3, -110, 90) F(exp10, 3, -46, 40) F(exp2, 3, -152, 130) F(expm1, 3, -2, 2) \
    F(fabs, 0, -9, 9) F(floor, 0, -9, 9) F(log, 3, 0, 4) F(log10, 3, 0, 4) \
    F(log1p, 2, -1, 2) F(log2, 3, 0, 4) F(logb, 0, -9, 9) F(rint, 0, -9, 9) \
    F(round, 0, -9, 9) F(sin, 4, -20, 20) F(sinh, 4, -3, 3) F(sqrt, 0, 0, 4) \
    F(tan, 5, -20, 20) F(tanh, 5, -3, 3) F(tgamma, 16, -45, 45) F(trunc, 0, -9, 9)
// clang-format on
#define LIBM_EXACT(name, ...) EXACT(name, name##l(x))
#define LIBM_ROW(name, ...) {#name "(x)", OF_X, exact_##name, __VA_ARGS__},
OF_X_IN_LIBM(LIBM_EXACT)

static long double sine_of_half_turns(long double x) {
    long double turn = remainderl(x, 2), folded = fabsl(turn) > 0.5L ? copysignl(1, turn) - turn : turn;
    return folded == 0 ? copysignl(0, x) : sinl(M_PIl * folded);
}

static long double cosine_of_half_turns(long double x) { return sinl(M_PIl * (0.5L - fabsl(remainderl(x, 2)))); }

static long double root(long double x, long double n) {
    bool odd = fmodl(n, 2) != 0;
    if (n == 0 || (x < 0 && !odd)) return NAN;
    return copysignl(powl(fabsl(x), 1 / n), odd ? x : 1);
}

static long double positive_power(long double x, long double y) {
    bool undefined = x < 0 || isnan(x) || isnan(y) || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y));
    return undefined ? NAN : powl(fabsl(x), y);
}

static long double low_quotient_bits(long double x, long double y) {
    if (isnan(remainderl(x, y))) return 0;
    long double coarse = fmodl(x, 128 * y);
    return (int)rintl((coarse - remainderl(coarse, y)) / y) % 128;
}

static long double binary_exponent(long double x) { return x == 0 || !isfinite(x) ? 0 : ilogbl(x) + 1; }

static long double sign_of_gamma(long double x) {
    int sign = 0;
    if (x > 0 || x != floorl(x)) (void)lgammal_r(x, &sign);
    return sign;
}

EXACT(gamma_sign, sign_of_gamma(x))
EXACT(acospi, acosl(x) / M_PIl)
EXACT(asinpi, asinl(x) / M_PIl)
EXACT(atanpi, atanl(x) / M_PIl)
EXACT(atan2, atan2l(x, y))
EXACT(atan2pi, atan2l(x, y) / M_PIl)
EXACT(sinpi, sine_of_half_turns(x))
EXACT(cospi, cosine_of_half_turns(x))
EXACT(tanpi, sine_of_half_turns(x) / cosine_of_half_turns(x))
EXACT(rsqrt, 1 / sqrtl(x))
EXACT(hypot, hypotl(x, y))
EXACT(pow, powl(x, y))
EXACT(powr, positive_power(x, y))
EXACT(rootn, root(x, y))
EXACT(copysign, copysignl(x, y))
EXACT(divide, x / y)
EXACT(reciprocal, 1 / x)
EXACT(fma, fmal(x, y, -x))
EXACT(fdim, fdiml(x, y))
EXACT(fmod, fmodl(x, y))
EXACT(remainder, remainderl(x, y))
EXACT(quotient, low_quotient_bits(x, y))
EXACT(ldexp, ldexpl(x, (int)fmaxl(-5000, fminl(y, 5000))))
EXACT(exponent, binary_exponent(x))
EXACT(significand, ldexpl(x, -(int)binary_exponent(x)))
EXACT(ilogb, isnan(x) ? 3000 : fmaxl(-3000, fminl(logbl(x), 3000)) + 0)
EXACT(modf, copysignl(isinf(x) ? 0 : x - truncl(x), x))

const MathFunction math_functions[] = {
    OF_X_IN_LIBM(LIBM_ROW) //
    {"acospi(x)", OF_X, exact_acospi, 5, -1, 1},
    {"asinpi(x)", OF_X, exact_asinpi, 5, -1, 1},
    {"atanpi(x)", OF_X, exact_atanpi, 5, -4, 4},
    {"sinpi(x)", OF_X, exact_sinpi, 4, -4, 4},
    {"cospi(x)", OF_X, exact_cospi, 4, -4, 4},
    {"tanpi(x)", OF_X, exact_tanpi, 6, -4, 4},
    {"rsqrt(x)", OF_X, exact_rsqrt, 2, 0, 4},
    {"atan2(x, y)", OF_X_Y, exact_atan2, 6, -4, 4},
    {"atan2pi(x, y)", OF_X_Y, exact_atan2pi, 6, -4, 4},
    {"hypot(x, y)", OF_X_Y, exact_hypot, 4, -4, 4},
    {"pow(x, y)", OF_X_Y, exact_pow, 16, -2, 2},
    {"powr(x, y)", OF_X_Y, exact_powr, 16, 0.5, 2},
    {"copysign(x, y)", OF_X_Y, exact_copysign, 0, -4, 4},
    {"x / y", OF_X_Y, exact_divide, 0, -4, 4},
    {"fma(x, y, -x)", OF_X_Y, exact_fma, 0, 0.5, 2},
    {"fdim(x, y)", OF_X_Y, exact_fdim, 0, -4, 4},
    {"fmod(x, y)", OF_X_Y, exact_fmod, 0, -400, 400},
    {"remainder(x, y)", OF_X_Y, exact_remainder, 0, -400, 400},
    {"pown(x, n)", OF_X_N, exact_pow, 16, -2, 2},
    {"rootn(x, n)", OF_X_N, exact_rootn, 16, -4, 4},
    {"ldexp(x, n)", OF_X_N, exact_ldexp, 0, -4, 4},
    {"sincos(x, &other)", OF_X, exact_sin, 4, -20, 20},
    {"(sincos(x, &other), other)", OF_X, exact_cos, 4, -20, 20},
    {"modf(x, &other)", OF_X, exact_modf, 0, -9, 9},
    {"(modf(x, &other), other)", OF_X, exact_trunc, 0, -9, 9},
    {"(fract(x, &other), other)", OF_X, exact_floor, 0, -9, 9},
    {"frexp(x, &count)", OF_X, exact_significand, 0, -9, 9},
    {"(frexp(x, &count), TO_REAL(count))", OF_X, exact_exponent, 0, -9, 9},
    {"TO_REAL(clamp(ilogb(x), -3000, 3000))", OF_X, exact_ilogb, 0, -9, 9},
    {"(lgamma_r(x, &count), TO_REAL(count))", OF_X, exact_gamma_sign, 0, -9, 9},
    {"remquo(x, y, &count)", OF_X_Y, exact_remainder, 0, -400, 400},
    {"(remquo(x, y, &count), TO_REAL(count % 128))", OF_X_Y, exact_quotient, 0, -400, 400},
    {"1 / x", OF_X, exact_reciprocal, 0, -4, 4},
};
const size_t math_function_count = sizeof math_functions / sizeof *math_functions;

static uint64_t next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static double uniform(uint64_t *state, double low, double high) {
    return (double)(low + (high - low) * ((long double)next_random(state) * 0x1p-64L));
}

static double with_exponent_in(uint64_t *state, int low, int high) {
    double magnitude = ldexp(uniform(state, 1, 2), (int)floor(uniform(state, low, high)));
    return next_random(state) & 1 ? magnitude : -magnitude;
}

enum { SPECIAL_COUNT = 28 };

static double special_value(size_t index, bool single) {
    static const double floats[SPECIAL_COUNT / 2] = {
        0, FLT_TRUE_MIN, FLT_MIN, 0.5F - 0x1p-25F, 0.5, 1, 1 + FLT_EPSILON, 1.5, 2,
        3, 0x1p23F + 1,  FLT_MAX, INFINITY,        NAN};
    static const double doubles[SPECIAL_COUNT / 2] = {
        0, DBL_TRUE_MIN, DBL_MIN, 0.5 - 0x1p-54, 0.5, 1, 1 + DBL_EPSILON, 1.5, 2,
        3, 0x1p52 + 1,   DBL_MAX, INFINITY,      NAN};
    double magnitude = (single ? floats : doubles)[index % SPECIAL_COUNT / 2];
    return index % 2 ? -magnitude : magnitude;
}

static double random_value(uint64_t *state, const MathFunction *function, bool single) {
    switch (next_random(state) % 8) {
    case 0: return single ? with_exponent_in(state, -150, 128) : with_exponent_in(state, -1075, 1024);
    case 1: return with_exponent_in(state, -30, 30);
    case 2: return uniform(state, -760, 760);
    case 3: return rint(with_exponent_in(state, 0, 26)) * (next_random(state) & 1 ? M_PI_2 : 0.5);
    case 4: return 1 + with_exponent_in(state, -30, 0);
    default: return uniform(state, function->low, function->high);
    }
}

Arguments sample_arguments(const MathFunction *function, bool single, size_t index) {
    uint64_t state = index * 0x2545f4914f6cdd1d;
    Arguments a = {random_value(&state, function, single), random_value(&state, function, single)};
    if (index < (size_t)SPECIAL_COUNT * SPECIAL_COUNT) {
        a.x = special_value(index, single);
        a.y = special_value(index / SPECIAL_COUNT, single);
    } else if (index % 2 && !strncmp(function->call, "pow", 3)) {
        // The error is worst where the result is near the ends of the range.
        a.y = uniform(&state, -1, 1) * (single ? 150 : 1075) / log2(fabs(a.x));
    }
    if (function->shape == OF_X_N) a.y = (int)fmax(INT_MIN, fmin(a.y, INT_MAX));
    if (single) a.x = (float)a.x;
    if (single && function->shape != OF_X_N) a.y = (float)a.y;
    return a;
}

double ulp_error(double got, long double exact, bool single) {
    if (isnan(exact) || isnan(got)) return isnan(exact) && isnan(got) ? 0 : INFINITY;
    if (exact == 0 || isinf(exact)) return got == exact && !signbit(got) == !signbit(exact) ? 0 : INFINITY;
    // An infinite result stands for the first number past the range.
    long double overflow = ldexpl(1, single ? FLT_MAX_EXP : DBL_MAX_EXP);
    long double value = fmaxl(-overflow, fminl(got, overflow)), target = fmaxl(-overflow, fminl(exact, overflow));
    int exponent = ilogbl(fmaxl(fabsl(target) * (1 - LDBL_EPSILON), single ? FLT_MIN : DBL_MIN));
    return (double)ldexpl(fabsl(value - target), (single ? FLT_MANT_DIG : DBL_MANT_DIG) - 1 - exponent);
}

bool within_bound(const MathFunction *function, double got, long double exact, bool single) {
    return ulp_error(got, exact, single) <= fmax(function->ulps, 0.5);
}
