// Tests the routines that kernels call where the CPU lacks an instruction: half conversions and integer powers. No
// kernel is sure to reach them, so the test includes their source and calls them directly.
#include "compiler/emit/runtime_routines.c" // NOLINT(bugprone-suspicious-include)

#include "tests/harness/test.h"

#include <math.h>

enum { SIGN = 0x8000, INFINITE = 0x7c00 };

// The bits of infinity give 65536, as rounding needs.
static double value_of(unsigned bits) {
    unsigned exponent = bits >> 10, fraction = bits & 0x3ff;
    return exponent ? ldexp(1024 + fraction, (int)exponent - 25) : ldexp(fraction, -24);
}

static unsigned rounded(double value) { return (Half){round_double_to_half(value)}.bits; }
static float extended(unsigned bits) { return extend_half((Half){.bits = (uint16_t)bits}.value); }

TEST(every_half_extends_exactly) {
    for (unsigned bits = 0; bits < INFINITE; bits++)
        CHECK(extended(bits) == value_of(bits) && extended(bits | SIGN) == -value_of(bits), "half %#x", bits);
    assert_true(signbit(extended(SIGN)));
    assert_true(extended(INFINITE | SIGN) == -INFINITY);
    assert_true(isnan(extended(INFINITE + 1)));
}

TEST(halves_round_to_nearest_even) {
    for (unsigned bits = 0; bits < INFINITE; bits++) {
        double middle = (value_of(bits) + value_of(bits + 1)) / 2;
        assert_int_equal(rounded(-value_of(bits)), bits | SIGN);
        assert_int_equal(rounded(nextafter(middle, 0)), bits);
        assert_int_equal(rounded(middle), bits + bits % 2);
        assert_int_equal(rounded(nextafter(middle, INFINITY)), bits + 1);
        assert_int_equal((Half){round_float_to_half((float)middle)}.bits, bits + bits % 2);
    }
    assert_int_equal(rounded(1e300), INFINITE);
    assert_int_equal(rounded(1e-300), 0);
    assert_true(isnan(extended(rounded(NAN))));
}

TEST(integer_powers) {
    assert_true(double_power(-3, 5) == -243);
    assert_true(double_power(0, 0) == 1);
    assert_true(float_power(2, -7) == 0x1p-7F);
}
