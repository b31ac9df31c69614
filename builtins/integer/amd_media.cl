// The functions of cl_amd_media_ops, cl_amd_media_ops2 and cl_amd_popcnt, which libclc lacks: packing bytes, sums of
// absolute differences (sad), bit fields, and the least, greatest and median of three values.
#include "builtins/overloads.h"

#define BYTE(x, i) ((x) >> 8 * (i) & 0xff)
#define SUM_OF_4(F, ...) (F(0, __VA_ARGS__) + F(1, __VA_ARGS__) + F(2, __VA_ARGS__) + F(3, __VA_ARGS__))

#define PACKED(i, x) (((uint)x[i] & 0xff) << 8 * i)
CONST_OVERLOAD uint amd_pack(float4 x) { return SUM_OF_4(PACKED, x); }

#define UNPACK(n, i)                                                                                                   \
    CONST_OVERLOAD float##n amd_unpack##i(uint##n x) { return convert_float##n(BYTE(x, i)); }

#define AVERAGE(i, x, y, z) ((BYTE(x, i) + BYTE(y, i) + (BYTE(z, i) & 1)) >> 1 << 8 * i)
#define DISTANCE(i, x, y) abs_diff(BYTE(x, i), BYTE(y, i))
#define MASKED_DISTANCE(i, x, y) (BYTE(y, i) == 0 ? 0 : DISTANCE(i, x, y))
// One of the four 16-bit sums of amd_qsad. Sum i covers the four bytes of `x` that begin at byte i.
#define WINDOW(i, n, sum, x, y, z)                                                                                     \
    ((convert_ulong##n(sum(convert_uint##n(x >> 8 * i), y, convert_uint##n(z >> 16 * i))) & 0xffff) << 16 * i)

#define FIELD(n, type)                                                                                                 \
    CONST_OVERLOAD type##n amd_bfe(type##n x, uint##n offset, uint##n width) {                                         \
        uint##n first = offset & 31, end = min(first + (width & 31), 32u);                                             \
        return end == first ? 0 : as_##type##n(as_uint##n(x) << (32 - end)) >> (32 - end + first);                     \
    }

#define OF_THREE(n, type, lesser, greater)                                                                             \
    CONST_OVERLOAD type##n amd_min3(type##n x, type##n y, type##n z) { return lesser(lesser(x, y), z); }               \
    CONST_OVERLOAD type##n amd_max3(type##n x, type##n y, type##n z) { return greater(greater(x, y), z); }             \
    CONST_OVERLOAD type##n amd_median3(type##n x, type##n y, type##n z) {                                              \
        return greater(lesser(x, y), lesser(greater(x, y), z));                                                        \
    }

#define MEDIA(n)                                                                                                       \
    UNPACK(n, 0)                                                                                                       \
    UNPACK(n, 1)                                                                                                       \
    UNPACK(n, 2)                                                                                                       \
    UNPACK(n, 3)                                                                                                       \
    CONST_OVERLOAD uint##n amd_bitalign(uint##n high, uint##n low, uint##n bits) {                                     \
        return __builtin_elementwise_fshr(high, low, bits);                                                            \
    }                                                                                                                  \
    CONST_OVERLOAD uint##n amd_bytealign(uint##n high, uint##n low, uint##n bytes) {                                   \
        return amd_bitalign(high, low, bytes * 8);                                                                     \
    }                                                                                                                  \
    CONST_OVERLOAD uint##n amd_lerp(uint##n x, uint##n y, uint##n z) { return SUM_OF_4(AVERAGE, x, y, z); }            \
    CONST_OVERLOAD uint##n amd_sad(uint##n x, uint##n y, uint##n z) { return z + SUM_OF_4(DISTANCE, x, y); }           \
    CONST_OVERLOAD uint##n amd_sadhi(uint##n x, uint##n y, uint##n z) { return z + (SUM_OF_4(DISTANCE, x, y) << 16); } \
    CONST_OVERLOAD uint##n amd_msad(uint##n x, uint##n y, uint##n z) { return z + SUM_OF_4(MASKED_DISTANCE, x, y); }   \
    CONST_OVERLOAD uint##n amd_sadd(uint##n x, uint##n y, uint##n z) { return z + abs_diff(x, y); }                    \
    CONST_OVERLOAD uint##n amd_sadw(uint##n x, uint##n y, uint##n z) {                                                 \
        return z + abs_diff(x & 0xffff, y & 0xffff) + abs_diff(x >> 16, y >> 16);                                      \
    }                                                                                                                  \
    CONST_OVERLOAD ulong##n amd_qsad(ulong##n x, uint##n y, ulong##n z) {                                              \
        return SUM_OF_4(WINDOW, n, amd_sad, x, y, z);                                                                  \
    }                                                                                                                  \
    CONST_OVERLOAD ulong##n amd_mqsad(ulong##n x, uint##n y, ulong##n z) {                                             \
        return SUM_OF_4(WINDOW, n, amd_msad, x, y, z);                                                                 \
    }                                                                                                                  \
    CONST_OVERLOAD uint##n amd_bfm(uint##n width, uint##n offset) { return (((uint##n)1 << width) - 1) << offset; }    \
    FIELD(n, int)                                                                                                      \
    FIELD(n, uint)                                                                                                     \
    OF_THREE(n, int, min, max)                                                                                         \
    OF_THREE(n, uint, min, max)                                                                                        \
    OF_THREE(n, float, fmin, fmax)
EACH_SIZE(MEDIA)

CONST_OVERLOAD uint amd_sad4(uint4 x, uint4 y, uint z) {
    uint4 sums = amd_sad(x, y, (uint4)0);
    return z + sums.s0 + sums.s1 + sums.s2 + sums.s3;
}

#define POPCNT(n, type)                                                                                                \
    CONST_OVERLOAD type##n popcnt(type##n x) { return popcount(x); }
#define POPCNT_OF_TYPE(type) EACH_SIZE(POPCNT, type)
EACH_INTEGER(POPCNT_OF_TYPE)
