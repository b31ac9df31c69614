// Tests the convert_* functions in every rounding and saturation mode, and vload_half and vstore_half. The expected
// values come from the host CPU's own rounding of long doubles.
#include "tests/harness/expressions.h"
#include "tests/harness/test.h"

#include <fenv.h>
#include <math.h>

static const struct {
    const char *suffix;
    int mode;
} roundings[] = {{"rte", FE_TONEAREST}, {"rtz", FE_TOWARDZERO}, {"rtp", FE_UPWARD}, {"rtn", FE_DOWNWARD}};

static long double round_to_integer(long double value, int mode) {
    fesetround(mode);
    volatile long double before = value;
    volatile long double after = nearbyintl(before);
    fesetround(FE_TONEAREST);
    return after;
}

static uint64_t saturated(const ScalarType *to, long double value, int mode) {
    if (isnan(value)) return 0;
    return (__int128)fminl(fmaxl(round_to_integer(value, mode), (long double)lowest_of(to)),
                           (long double)highest_of(to));
}

static uint64_t half_bits(long double value, int mode) {
    uint64_t sign = signbit(value) ? 0x8000 : 0;
    if (isinf(value)) return sign | 0x7c00;
    int exponent = fabsl(value) < 0x1p-14L ? -14 : ilogbl(value);
    uint64_t bits = (exponent + 14) * 1024 + (int)fabsl(round_to_integer(ldexpl(value, 10 - exponent), mode));
    bool outward = mode == FE_TONEAREST || mode == (sign ? FE_DOWNWARD : FE_UPWARD);
    return sign | (bits < 0x7c00 ? bits : 0x7bffU + outward);
}

static uint64_t rounded(const ScalarType *to, long double value, int mode) {
    if (to->bits == 16) return half_bits(value, mode);
    fesetround(mode);
    uint64_t bits = bits_of_real(to, value);
    fesetround(FE_TONEAREST);
    return bits;
}

static void add_conversion(Expressions *expressions, const ScalarType *to, size_t rounding) {
    const ScalarType *from = expressions->type;
    const char *suffix = roundings[rounding].suffix;
    // The specification does not fix a NaN's bits, so a NaN result is replaced by zero before comparing.
    char *text = to->is_real ? format_text("as_%s#(convert_%s#_%s(%s))",
                                           to->bits == 16   ? "ushort"
                                           : to->bits == 32 ? "uint"
                                                            : "ulong",
                                           to->name, suffix, from->is_real ? "isnan(x) ? 0 : x" : "x")
                             : format_text("convert_%s#_sat_%s(x)", to->name, suffix);
    uint64_t *wanted = add_expression(expressions, text);
    for (size_t i = 0; i < SAMPLES; i++) {
        long double value = value_from_bits(from, sample_bits(from, 0, i));
        wanted[i] = to->is_real ? rounded(to, isnan(value) ? 0 : value, roundings[rounding].mode)
                                : saturated(to, value, roundings[rounding].mode);
    }
}

static void check_conversions_from(const ScalarType *from, int size) {
    Expressions *expressions = begin_expressions(from, size);
    for (const ScalarType *to = scalar_types; to < scalar_types + SCALAR_TYPES; to++)
        for (size_t rounding = 0; rounding < (from->is_real || to->is_real ? COUNT(roundings) : 1); rounding++)
            add_conversion(expressions, to, rounding);
    check_expressions(expressions);
}

TEST(scalar_conversions) {
    for (int i = 0; i < SCALAR_TYPES; i++) check_conversions_from(&scalar_types[i], 1);
}

TEST(vector_conversions) {
    for (int i = 0; i < SCALAR_TYPES; i++) check_conversions_from(&scalar_types[i], 2 + i % 2);
}

// This small selection is what the runs with an older CPU's instructions use (see tests/modes.cmake).
TEST(halves_are_converted) {
    check_conversions_from(&scalar_types[HALF_TYPE], 4);
    for (int i = INTEGER_TYPES - 3; i < HALF_TYPE; i++) {
        Expressions *expressions = begin_expressions(&scalar_types[i], 1);
        for (size_t rounding = 0; rounding < COUNT(roundings); rounding++)
            add_conversion(expressions, &scalar_types[HALF_TYPE], rounding);
        check_expressions(expressions);
    }
}

static void check_half_stores(const ScalarType *from, int size) {
    Expressions *expressions = begin_expressions(from, size);
    for (size_t rounding = 0; rounding < COUNT(roundings); rounding++) {
        uint64_t *wanted = add_expression(
            expressions,
            format_text("({ ushort# h; vstore_half#_%s(x, 0, (half *)&h); min((ushort#)(h & (ushort)0x7fff), "
                        "(ushort)0x7e00) | (h & (ushort)0x8000); })",
                        roundings[rounding].suffix));
        for (size_t i = 0; i < SAMPLES; i++) {
            long double value = value_from_bits(from, sample_bits(from, 0, i));
            wanted[i] =
                isnan(value) ? 0x7e00 | (signbit(value) ? 0x8000 : 0) : half_bits(value, roundings[rounding].mode);
        }
    }
    check_expressions(expressions);
}

TEST(halves_are_stored_in_every_rounding_mode) {
    for (int i = FLOAT_TYPE; i <= DOUBLE_TYPE; i++) {
        check_half_stores(&scalar_types[i], 1);
        check_half_stores(&scalar_types[i], 4);
    }
}

TEST(every_half_loads_exactly) {
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global float4 * out) {
                                        ushort4 bits = (ushort)(4 * get_global_id(0)) + (ushort4)(0, 1, 2, 3);
                                        out[get_global_id(0)] =
                                            (float4)(vload_half3(0, (half *)&bits), vload_half(3, (half *)&bits));
                                    }),
                                    "-cl-denorms-are-zero");
    static float got[1 << 16];
    run_kernel(kernel, COUNT(got) / 4, 0, got, sizeof got);
    for (size_t i = 0; i < COUNT(got); i++) {
        if ((i & 0x7fff) > 0x7c00)
            CHECK(isnan(got[i]), "%#zx loads as %a", i, got[i]);
        else
            CHECK(half_bits(got[i], FE_UPWARD) == i && half_bits(got[i], FE_DOWNWARD) == i, "%#zx loads as %a", i,
                  got[i]);
    }
    OK(clReleaseKernel(kernel));
}
