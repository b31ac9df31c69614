// vload_half and vstore_half. The conversions work on bits, without branches: not every processor has an
// instruction for them, and they must not depend on whether the kernel flushes subnormals.
#include "builtins/overloads.h"
#include "builtins/rounding.h"

enum {
    FLOAT_MAGNITUDE = 0x7fffffff,
    FLOAT_INFINITY = 0x7f800000,
    FLOAT_UNIT = 1 << 23, // the lowest bit of the exponent
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
    HALF_QUIET_NAN = 0x7e00,
    HALF_UNIT = 1 << 10,
    EXTRA_BITS = 23 - 10,
    EXTRA_BIAS = 127 - 15,
};

#define FROM_HALF(n)                                                                                                   \
    static CONST_OVERLOAD float##n from_half(ushort##n stored) {                                                       \
        int##n bits = CAST(n, int, stored);                                                                            \
        int##n magnitude = bits & ~HALF_SIGN;                                                                          \
        int##n normal = (magnitude << EXTRA_BITS) + EXTRA_BIAS * FLOAT_UNIT;                                           \
        int##n special = normal | FLOAT_INFINITY;                                                                      \
        int##n subnormal = as_int##n(CAST(n, float, magnitude) * 0x1p-24f);                                            \
        int##n result = magnitude < HALF_UNIT ? subnormal : normal;                                                    \
        result = magnitude >= HALF_INFINITY ? special : result;                                                        \
        return as_float##n(as_uint##n(result) | as_uint##n(bits & HALF_SIGN) << 16);                                   \
    }
EACH_SIZE(FROM_HALF)

// The result is `scaled` shifted right, after adding what makes it round. A carry runs on into the exponent.
#define FLOAT_TO_HALF(n)                                                                                               \
    static CONST_OVERLOAD ushort##n to_half(float##n x, Rounding mode) {                                               \
        int##n bits = as_int##n(x), one = 1;                                                                           \
        int##n magnitude = bits & FLOAT_MAGNITUDE;                                                                     \
        int##n exponent = magnitude >> 23;                                                                             \
        int##n rebias = __builtin_elementwise_min(__builtin_elementwise_max(exponent - 1, one - 1), one * EXTRA_BIAS); \
        int##n scaled = magnitude - rebias * FLOAT_UNIT;                                                               \
        int##n shift = __builtin_elementwise_min(EXTRA_BITS + EXTRA_BIAS - rebias, one * 26);                          \
        int##n dropped = (one << shift) - 1;                                                                           \
        int##n outward = mode == TOWARD_NEGATIVE ? bits >> 31 : mode == TOWARD_POSITIVE ? ~bits >> 31 : one - 1;       \
        int##n increment = mode == TO_NEAREST_EVEN ? (dropped >> 1) + (scaled >> shift & 1) : dropped & outward;       \
        int##n limit = mode == TO_NEAREST_EVEN ? one * HALF_INFINITY : HALF_INFINITY - 1 - outward;                    \
        int##n result = __builtin_elementwise_min((scaled + increment) >> shift, limit);                               \
        int##n nan = HALF_QUIET_NAN | (magnitude >> EXTRA_BITS & (HALF_UNIT - 1));                                     \
        result = magnitude == FLOAT_INFINITY ? one * HALF_INFINITY : result;                                           \
        result = magnitude > FLOAT_INFINITY ? nan : result;                                                            \
        return CAST(n, ushort, result | (bits >> 16 & HALF_SIGN));                                                     \
    }
EACH_SIZE(FLOAT_TO_HALF)

// Rounding twice does no harm if the first step truncates and marks an inexact result by making it odd.
#define DOUBLE_TO_HALF(n)                                                                                              \
    static CONST_OVERLOAD ushort##n to_half(double##n x, Rounding mode) {                                              \
        float##n nearest = CAST(n, float, x);                                                                          \
        double##n back = CAST(n, double, nearest);                                                                     \
        int##n grew = CAST(n, int, __builtin_elementwise_abs(back) > __builtin_elementwise_abs(x)) & 1;                \
        int##n inexact = CAST(n, int, back != x) & 1;                                                                  \
        return to_half(as_float##n((as_int##n(nearest) - grew) | inexact), mode);                                      \
    }
EACH_SIZE(DOUBLE_TO_HALF)

#define LOADS(space)                                                                                                   \
    OVERLOAD float vload_half(size_t offset, const space half *p) {                                                    \
        return from_half(((const space ushort *)p)[offset]);                                                           \
    }                                                                                                                  \
    EACH_VECTOR_SIZE(VECTOR_LOADS, space)
#define VECTOR_LOADS(n, space)                                                                                         \
    OVERLOAD float##n vload_half##n(size_t offset, const space half *p) {                                              \
        return from_half(vload##n(offset, (const space ushort *)p));                                                   \
    }                                                                                                                  \
    OVERLOAD float##n vloada_half##n(size_t offset, const space half *p) {                                             \
        return from_half(vload##n(0, (const space ushort *)p + offset * vec_step(ushort##n)));                         \
    }
EACH_SPACE(LOADS)

#define STORES(suffix, mode, space, type)                                                                              \
    OVERLOAD void vstore_half##suffix(type data, size_t offset, space half *p) {                                       \
        ((space ushort *)p)[offset] = to_half(data, mode);                                                             \
    }                                                                                                                  \
    EACH_VECTOR_SIZE(VECTOR_STORES, suffix, mode, space, type)
#define VECTOR_STORES(n, suffix, mode, space, type)                                                                    \
    OVERLOAD void vstore_half##n##suffix(type##n data, size_t offset, space half *p) {                                 \
        vstore##n(to_half(data, mode), offset, (space ushort *)p);                                                     \
    }                                                                                                                  \
    OVERLOAD void vstorea_half##n##suffix(type##n data, size_t offset, space half *p) {                                \
        vstore##n(to_half(data, mode), 0, (space ushort *)p + offset * vec_step(ushort##n));                           \
    }
#define STORES_IN_SPACE(space)                                                                                         \
    EACH_ROUNDING(STORES, TO_NEAREST_EVEN, space, float) EACH_ROUNDING(STORES, TO_NEAREST_EVEN, space, double)
EACH_WRITABLE_SPACE(STORES_IN_SPACE)
