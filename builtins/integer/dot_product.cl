// The functions of cl_khr_integer_dot_product, which libclc lacks: dot products of four bytes, given as a vector or
// packed into a uint. The sum of four products of bytes always fits in 32 bits.
#include "builtins/overloads.h"

#define DOT_PRODUCT(result, a, b, signs)                                                                               \
    CONST_OVERLOAD result dot(a##4 x, b##4 y) { return x.s0 * y.s0 + x.s1 * y.s1 + x.s2 * y.s2 + x.s3 * y.s3; }        \
    CONST_OVERLOAD result dot_acc_sat(a##4 x, b##4 y, result sum) { return add_sat(dot(x, y), sum); }                  \
    CONST_OVERLOAD result dot_4x8packed_##signs##_##result(uint x, uint y) { return dot(BYTES(a, x), BYTES(b, y)); }   \
    CONST_OVERLOAD result dot_acc_sat_4x8packed_##signs##_##result(uint x, uint y, result sum) {                       \
        return dot_acc_sat(BYTES(a, x), BYTES(b, y), sum);                                                             \
    }
// Shifts keep each work-item's bytes in its own lane. With as_uchar4, the vectorised code would need shuffles.
#define BYTES(type, x) (type##4)(x, x >> 8, x >> 16, x >> 24)
DOT_PRODUCT(uint, uchar, uchar, uu)
DOT_PRODUCT(int, char, char, ss)
DOT_PRODUCT(int, uchar, char, us)
DOT_PRODUCT(int, char, uchar, su)
