// The convert_* functions that need more than a cast: those from float and double to an integer, which saturate, and
// those that round to a floating-point type in a directed mode (_rtz, _rtp or _rtn). None has a branch or changes the
// processor's rounding mode.
//
// libclc's are not used because its saturating conversions do not turn a NaN into 0, its others do not saturate, and
// its directed rounding takes up to 2.7 times the instructions. It supplies the conversions that are always exact,
// those that round to nearest, and those between integers.
#include "builtins/conversions/rounding.h"
#include "builtins/overloads.h"

#define float_DIGITS FLT_MANT_DIG
#define double_DIGITS DBL_MANT_DIG
#define float_BELOW_ONE (1 - FLT_EPSILON / 2)
#define double_BELOW_ONE (1 - DBL_EPSILON / 2)

// Whether the floating-point type `real` holds every value of the integer type.
#define IS_ALWAYS_EXACT(real, integer) (8 * sizeof(integer) < real##_DIGITS)

// The greatest value of type `real` that fits in an integer type. If `real` cannot hold the type's maximum, the cast
// rounds that up to a power of two, and the value just below is the answer.
#define GREATEST_WITHIN(real, integer, highest)                                                                        \
    (IS_ALWAYS_EXACT(real, integer) ? (real)highest : (real)highest * real##_BELOW_ONE)

#define ROUND(n, real)                                                                                                 \
    static INLINE_OVERLOAD real##n round_before_cast(real##n x, Rounding mode) {                                       \
        return mode == TO_NEAREST_EVEN   ? __builtin_elementwise_roundeven(x)                                          \
               : mode == TOWARD_POSITIVE ? __builtin_elementwise_ceil(x)                                               \
               : mode == TOWARD_NEGATIVE ? __builtin_elementwise_floor(x)                                              \
                                         : x;                                                                          \
    }
EACH_SIZE(ROUND, float)
EACH_SIZE(ROUND, double)

// `mask` is the signed type of the integer's size. As on GPUs, the form without _sat saturates too.
#define SATURATE(suffix, mode, n, real, integer, mask, lowest, highest)                                                \
    CONST_OVERLOAD integer##n convert_##integer##n##_sat##suffix(real##n x) {                                          \
        real##n low = (real)lowest, high = GREATEST_WITHIN(real, integer, highest), zero = 0;                          \
        real##n clamped = lowest == 0 ? x : x == x ? x : zero;                                                         \
        clamped = clamped > low ? clamped : low;                                                                       \
        clamped = clamped < high ? clamped : high;                                                                     \
        integer##n result = CAST(n, integer, round_before_cast(clamped, mode));                                        \
        if (IS_ALWAYS_EXACT(real, integer)) return result;                                                             \
        return CAST(n, mask, x > high) ? (integer##n)highest : result;                                                 \
    }                                                                                                                  \
    CONST_OVERLOAD integer##n convert_##integer##n##suffix(real##n x) { return convert_##integer##n##_sat##suffix(x); }

#define TO_INTEGER(n, integer, mask, lowest, highest)                                                                  \
    EACH_ROUNDING(SATURATE, TOWARD_ZERO, n, float, integer, mask, lowest, highest)                                     \
    EACH_ROUNDING(SATURATE, TOWARD_ZERO, n, double, integer, mask, lowest, highest)
EACH_SIZE(TO_INTEGER, char, char, CHAR_MIN, CHAR_MAX)
EACH_SIZE(TO_INTEGER, uchar, char, 0, UCHAR_MAX)
EACH_SIZE(TO_INTEGER, short, short, SHRT_MIN, SHRT_MAX)
EACH_SIZE(TO_INTEGER, ushort, short, 0, USHRT_MAX)
EACH_SIZE(TO_INTEGER, int, int, INT_MIN, INT_MAX)
EACH_SIZE(TO_INTEGER, uint, int, 0, UINT_MAX)
EACH_SIZE(TO_INTEGER, long, long, LONG_MIN, LONG_MAX)
EACH_SIZE(TO_INTEGER, ulong, long, 0, ULONG_MAX)

// Turns a result that was rounded to nearest into that of a directed mode. `above` and `below` say on which side of the
// exact value it lies. If that is the wrong side, adding 1 or -1 to its bits gives its neighbour.
#define REDIRECT_ROUNDING(n, real, mask)                                                                               \
    static INLINE_OVERLOAD real##n redirect_rounding(real##n nearest, mask##n above, mask##n below, Rounding mode) {   \
        mask##n bits = as_##mask##n(nearest);                                                                          \
        mask##n upward = bits >> (8 * sizeof(mask) - 1) | (mask)1;                                                     \
        mask##n step = (bits < (mask)0 ? below : above) ? (mask##n) - 1 : (mask##n)0;                                  \
        if (mode == TOWARD_POSITIVE) step = below ? upward : (mask##n)0;                                               \
        if (mode == TOWARD_NEGATIVE) step = above ? -upward : (mask##n)0;                                              \
        return as_##real##n((mask##n)(bits + step));                                                                   \
    }
EACH_SIZE(REDIRECT_ROUNDING, half, short)
EACH_SIZE(REDIRECT_ROUNDING, float, int)
EACH_SIZE(REDIRECT_ROUNDING, double, long)

// The result is converted back to see which way it was rounded, unless it is beyond the integer type's range.
#define FROM_INTEGER(suffix, mode, n, real, mask, integer, highest)                                                    \
    CONST_OVERLOAD real##n convert_##real##n##suffix(integer##n x) {                                                   \
        real##n nearest = CAST(n, real, x), high = GREATEST_WITHIN(real, integer, highest);                            \
        mask##n beyond = nearest > high;                                                                               \
        integer##n back = CAST(n, integer, beyond ? high : nearest);                                                   \
        return redirect_rounding(nearest, beyond | CAST(n, mask, back > x), ~beyond & CAST(n, mask, back < x), mode);  \
    }
#define DIRECTED_FROM_INTEGER(n, ...) EACH_DIRECTED_ROUNDING(FROM_INTEGER, n, __VA_ARGS__)
EACH_SIZE(DIRECTED_FROM_INTEGER, float, int, int, INT_MAX)
EACH_SIZE(DIRECTED_FROM_INTEGER, float, int, uint, UINT_MAX)
EACH_SIZE(DIRECTED_FROM_INTEGER, float, int, long, LONG_MAX)
EACH_SIZE(DIRECTED_FROM_INTEGER, float, int, ulong, ULONG_MAX)
EACH_SIZE(DIRECTED_FROM_INTEGER, double, long, long, LONG_MAX)
EACH_SIZE(DIRECTED_FROM_INTEGER, double, long, ulong, ULONG_MAX)

#define NARROW(suffix, mode, n, real, mask, wide)                                                                      \
    CONST_OVERLOAD real##n convert_##real##n##suffix(wide##n x) {                                                      \
        real##n nearest = CAST(n, real, x);                                                                            \
        wide##n back = CAST(n, wide, nearest);                                                                         \
        return redirect_rounding(nearest, CAST(n, mask, back > x), CAST(n, mask, back < x), mode);                     \
    }
#define BETWEEN_REALS(suffix, mode, n)                                                                                 \
    NARROW(suffix, mode, n, half, short, float)                                                                        \
    NARROW(suffix, mode, n, half, short, double)                                                                       \
    NARROW(suffix, mode, n, float, int, double)
#define BETWEEN_REALS_OF_SIZE(n) EACH_DIRECTED_ROUNDING(BETWEEN_REALS, n)
EACH_SIZE(BETWEEN_REALS_OF_SIZE)
