// The integer functions rhadd, mul24, mad24 and mad_sat, and some signed overloads of mul_hi and mad_hi. libclc
// supplies the other integer functions.
//
// Its versions of these are not used because its rhadd and most of its mad_sat take more instructions, its mul24 and
// mad24 mask their arguments, and its mul_hi of long and mad_hi of int and long overflow signed types.
#include "builtins/overloads.h"

#define RHADD(n, type)                                                                                                 \
    CONST_OVERLOAD type##n rhadd(type##n x, type##n y) { return (x | y) - ((x ^ y) >> (type)1); }
#define RHADD_OF_TYPE(type) EACH_SIZE(RHADD, type)
EACH_INTEGER(RHADD_OF_TYPE)

// The result for arguments of more than 24 bits is left to the implementation. Plain arithmetic lets the compiler see
// the stride of an index that is computed with these.
#define PRODUCTS_24(n, type)                                                                                           \
    CONST_OVERLOAD type##n mul24(type##n x, type##n y) { return x * y; }                                               \
    CONST_OVERLOAD type##n mad24(type##n x, type##n y, type##n z) { return x * y + z; }
EACH_SIZE(PRODUCTS_24, int)
EACH_SIZE(PRODUCTS_24, uint)

#define WIDENED_MAD_SAT(n, type, wide)                                                                                 \
    CONST_OVERLOAD type##n mad_sat(type##n x, type##n y, type##n z) {                                                  \
        return convert_##type##n##_sat(CAST(n, wide, x) * CAST(n, wide, y) + CAST(n, wide, z));                        \
    }
EACH_SIZE(WIDENED_MAD_SAT, char, short)
EACH_SIZE(WIDENED_MAD_SAT, uchar, ushort)
EACH_SIZE(WIDENED_MAD_SAT, short, int)
EACH_SIZE(WIDENED_MAD_SAT, ushort, uint)
EACH_SIZE(WIDENED_MAD_SAT, int, long)
EACH_SIZE(WIDENED_MAD_SAT, uint, ulong)

// Vector units have no 128-bit product, so these build on the unsigned mul_hi, which multiplies 32-bit halves.
#define LONG_PRODUCTS(n)                                                                                               \
    CONST_OVERLOAD long##n mul_hi(long##n x, long##n y) {                                                              \
        ulong##n high = mul_hi(as_ulong##n(x), as_ulong##n(y));                                                        \
        return as_long##n(high - as_ulong##n(x >> 63 & y) - as_ulong##n(y >> 63 & x));                                 \
    }                                                                                                                  \
    CONST_OVERLOAD ulong##n mad_sat(ulong##n x, ulong##n y, ulong##n z) {                                              \
        ulong##n sum = __builtin_elementwise_add_sat(x * y, z);                                                        \
        return mul_hi(x, y) == 0 ? sum : (ulong##n)ULONG_MAX;                                                          \
    }                                                                                                                  \
    CONST_OVERLOAD long##n mad_sat(long##n x, long##n y, long##n z) {                                                  \
        ulong##n product = as_ulong##n(x) * as_ulong##n(y);                                                            \
        long##n low = as_long##n(product + as_ulong##n(z));                                                            \
        long##n high = mul_hi(x, y) + (z >> 63) + ((as_ulong##n(low) < product) & 1);                                  \
        return high == low >> 63 ? low : high >> 63 ^ LONG_MAX;                                                        \
    }
EACH_SIZE(LONG_PRODUCTS)

// The sum must wrap on overflow, so it is computed unsigned.
#define MAD_HI(n, type)                                                                                                \
    CONST_OVERLOAD type##n mad_hi(type##n x, type##n y, type##n z) {                                                   \
        return CAST(n, type, as_u##type##n(mul_hi(x, y)) + as_u##type##n(z));                                          \
    }
EACH_SIZE(MAD_HI, int)
EACH_SIZE(MAD_HI, long)
