// Tests the integer, relational and shuffle functions for each type. The expected values are computed in 128 bits.
#include "tests/harness/expressions.h"
#include "tests/harness/test.h"

#include <math.h>

static Wide least(Wide a, Wide b) { return a < b ? a : b; }
static Wide most(Wide a, Wide b) { return a > b ? a : b; }
static Wide saturate(const ScalarType *type, Wide value) {
    return least(most(value, lowest_of(type)), highest_of(type));
}
static uint64_t low_bits(const ScalarType *type, Wide value) { return value & UINT64_MAX >> (64 - type->bits); }

static Wide product_high(const ScalarType *type, Wide x, Wide y) {
    return (Wide)((unsigned __int128)x * (unsigned __int128)y >> type->bits);
}

static Wide saturated_mad(const ScalarType *type, Wide x, Wide y, Wide z) {
    Wide result;
    if (__builtin_mul_overflow(x, y, &result) || __builtin_add_overflow(result, z, &result)) return highest_of(type);
    return saturate(type, result);
}

static Wide rotated(const ScalarType *type, Wide x, Wide y) {
    unsigned __int128 shifted = (unsigned __int128)low_bits(type, x) << (y & (type->bits - 1));
    return (Wide)(shifted | shifted >> type->bits);
}

static void check_integers(const ScalarType *type, int size) {
    Expressions *expressions = begin_expressions(type, size);
    INTEGER("abs(x)", most(x, -x));
    INTEGER("abs_diff(x, y)", most(x - y, y - x));
    INTEGER("add_sat(x, y)", saturate(type, x + y));
    INTEGER("sub_sat(x, y)", saturate(type, x - y));
    INTEGER("hadd(x, y)", (x + y) >> 1);
    INTEGER("rhadd(x, y)", (x + y + 1) >> 1);
    INTEGER("clamp(x, min(y, z), max(y, z))", least(most(x, least(y, z)), most(y, z)));
    INTEGER("clz(x)", x ? __builtin_clzll(low_bits(type, x)) - 64 + type->bits : type->bits);
    INTEGER("popcount(x)", __builtin_popcountll(low_bits(type, x)));
    INTEGER("rotate(x, y)", rotated(type, x, y));
    INTEGER("mul_hi(x, y)", product_high(type, x, y));
    INTEGER("mad_hi(x, y, z)", (uint64_t)product_high(type, x, y) + (uint64_t)z);
    INTEGER("mad_sat(x, y, z)", saturated_mad(type, x, y, z));
    INTEGER("bitselect(x, y, z)", (x & ~z) | (y & z));
    INTEGER("select(x, y, z)", (size == 1 ? z : z >> (type->bits - 1) & 1) ? y : x);
    if (type->bits == 32) INTEGER("mad24(x >> 9, y >> 25, z >> 9)", (x >> 9) * (y >> 25) + (z >> 9));
    check_expressions(expressions);
}

TEST(integer_functions) {
    for (int i = 0; i < INTEGER_TYPES; i++) {
        check_integers(&scalar_types[i], 1);
        check_integers(&scalar_types[i], 2 + i % 3);
    }
}

#define RELATION(text, truth)                                                                                          \
    do {                                                                                                               \
        uint64_t *wanted = add_expression(expressions, strdup(text));                                                  \
        for (size_t i = 0; i < SAMPLES; i++) {                                                                         \
            __attribute__((unused)) long double x = value_from_bits(type, sample_bits(type, 0, i)),                    \
                                                y = value_from_bits(type, sample_bits(type, 1, i));                    \
            wanted[i] = !(truth) ? 0 : size == 1 ? 1 : UINT64_MAX;                                                     \
        }                                                                                                              \
    } while (0)

static void check_relations(const ScalarType *type, int size) {
    Expressions *expressions = begin_expressions(type, size);
    RELATION("isequal(x, y)", x == y);
    RELATION("isnotequal(x, y)", x != y);
    RELATION("isgreaterequal(x, y)", x >= y);
    RELATION("islessgreater(x, y)", x < y || x > y);
    RELATION("isunordered(x, y)", isunordered(x, y));
    RELATION("isfinite(x)", isfinite(x));
    RELATION("isinf(x)", isinf(x));
    RELATION("isnan(x)", isnan(x));
    RELATION("isnormal(x)", type->bits == 32 ? isnormal((float)x) : isnormal((double)x));
    RELATION("signbit(x)", signbit(x));
    check_expressions(expressions);
}

TEST(relational_functions) {
    for (int i = FLOAT_TYPE; i <= DOUBLE_TYPE; i++) {
        check_relations(&scalar_types[i], 1);
        check_relations(&scalar_types[i], 4);
    }
}

TEST(any_and_all_look_at_each_sign) {
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *out) {
                                        int i = get_global_id(0);
                                        short3 signs = (short3)(i << 15, i << 14, i << 13);
                                        out[i] = any(signs) + 2 * all(signs);
                                    }),
                                    "");
    int got[64];
    run_kernel(kernel, COUNT(got), 0, got, sizeof got);
    EXPECT_EACH(got, COUNT(got), (i % 8 != 0) + 2 * (i % 8 == 7));
    OK(clReleaseKernel(kernel));
}

TEST(shuffles_use_only_the_low_bits_of_a_mask) {
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global float2 * out) {
                                        uint i = get_global_id(0);
                                        float4 x = (float4)(0, 1, 2, 3) + (float)i;
                                        out[i].x = shuffle(x, (uint2)(0, i)).y;
                                        out[i].y = shuffle2(x, x + 4, (uint8)(i)).s7;
                                    }),
                                    "");
    float got[100];
    run_kernel(kernel, COUNT(got) / 2, 0, got, sizeof got);
    EXPECT_EACH(got, COUNT(got), (size_t)(i / 2 + i / 2 % (i % 2 ? 8 : 4)));
    OK(clReleaseKernel(kernel));
}
