// Range reduction for the trigonometric functions: writes an angle as n pi / 2 + rest, with |rest| at most about pi /
// 4. Up to LARGE_ANGLE this is Cody and Waite's method, which subtracts n pi / 2 in several parts. Larger angles take
// Payne and Hanek's method, out of line, which multiplies by as many digits of 2 / pi as matter.
#pragma once

#include "builtins/maths/decompose.h"

// pi / 2 as the sum of three reals.
#define HALF_PI ((real)M_PI_2)
#define HALF_PI_SECOND PICK(-0x1.777a5cp-25f, 0x1.1a62633145c07p-54)
#define HALF_PI_THIRD PICK(-0x1.ee59dap-50f, -0x1.f1976b7ed8fbcp-110)
#define LARGE_ANGLE PICK(0x1p17f, 0x1p23)

typedef struct {
    real_bits quadrant; // n, of which only the low two bits matter
    real rest;
} Angle;

// The binary digits of 2 / pi, enough for the largest double.
#define DIGIT_BITS 24
static constant int two_over_pi[] = {
    0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd, 0xc0db62, 0x95993c, 0x439041, 0xfe5163, 0xabdebb,
    0xc561b7, 0x246e3a, 0x424dd2, 0xe00649, 0x2eea09, 0xd1921c, 0xfe1deb, 0x1cb129, 0xa73ee8, 0x8235f5,
    0x2ebb44, 0x84e99c, 0x7026b4, 0x5f7e41, 0x3991d6, 0x398353, 0x39f49c, 0x845f8b, 0xbdf928, 0x3b1ff8,
    0x97ffde, 0x05980f, 0xef2f11, 0x8b5a0a, 0x6d1f6d, 0x367ecf, 0x27cb09, 0xb74f46, 0x3f669e, 0x5fea2d,
    0x7527ba, 0xc7ebe5, 0xf17b3d, 0x0739f7, 0x8a5292, 0xea6bfb, 0x5fb11f, 0x8d5d08, 0x560330};

// The reduction of a large angle returns both its results in one word. The rest always lies between 2^-63 and 1 in
// magnitude, so the top two bits of its exponent are 01, and the quadrant can take their place.
#define PACKED_QUADRANT_POSITION (SIGN_POSITION - 2)

// Payne and Hanek's reduction. It skips the leading digits of 2 / pi, whose products with x are whole turns, and adds
// up the products with the next few. Each product is exact in a double, for which a double x is split in two.
COLD real_bits packed_large_angle(real x) {
    const int pieces = PICK(1, 2), digits = PICK(5, 9);
    int first = clamp_exponent(exponent_field(x) - EXPONENT_BIAS - FRACTION_BITS - 2, 0) / DIGIT_BITS;
    double scaled = x * power_of_two(-first * DIGIT_BITS), upper = as_double(as_ulong(scaled) & -(1ul << 27));
    double weight = 1, quarters = 0, high = 0, low = 0;
#pragma nounroll
    for (int step = 0; step < digits * pieces; step++) {
        if (step % pieces == 0) weight *= 1.0 / (1 << DIGIT_BITS);
        double term = (step % pieces == 0 ? upper : scaled - upper) * weight * two_over_pi[first + step / pieces];
        term = mad(rint(term / 4), -4.0, term);
        double sum = high + term, term_part = sum - high, whole = rint(sum);
        low += (high - (sum - term_part)) + (term - term_part);
        quarters += whole;
        sum -= whole;
        high = sum + low;
        low += sum - high;
    }
    real rest = (real)mad(high, M_PI_2, mad(low, M_PI_2, high * 0x1.1a62633145c07p-54));
    real_bits quadrant = bits_of((real)quarters + SHIFTER) & 3;
    return (bits_of(rest) & ~((real_bits)3 << PACKED_QUADRANT_POSITION)) | quadrant << PACKED_QUADRANT_POSITION;
}

// x - n pi / 2. Without FMA, pi / 2 comes in pieces short enough for exact products.
INLINE real subtract_quarter_turns(real x, real n) {
    if (__weft_has_fma()) {
        x = __builtin_elementwise_fma(n, -HALF_PI, x);
        return __builtin_elementwise_fma(n, -HALF_PI_THIRD, __builtin_elementwise_fma(n, -HALF_PI_SECOND, x));
    }
    if (SINGLE) return (real)(x - n * 0x1.921fb5444p+0 - n * 0x1.68c234c4c6629p-39);
    return (real)(x - n * 0x1.921fb54p+0 - n * 0x1.10b46118p-30 - n * 0x1.313198ap-61 - n * 0x1.701b839a25205p-92);
}

// For 0 <= x <= LARGE_ANGLE.
INLINE Angle reduce_moderate_angle(real x) {
    real rounded = mad(x, (real)M_2_PI, SHIFTER);
    return (Angle){bits_of(rounded), subtract_quarter_turns(x, rounded - SHIFTER)};
}

// Gives the quadrant and the rest's bits, for x >= 0. It is a function of its own, so that the compiler can merge the
// calls that the sine and the cosine of one angle make.
static __attribute__((const)) JOIN(real_bits, 2) reduce_any_angle(real x) {
    Angle angle = reduce_moderate_angle(x);
    if (UNLIKELY(x > LARGE_ANGLE)) {
        real_bits packed = packed_large_angle(x);
        angle.quadrant = packed >> PACKED_QUADRANT_POSITION;
        // x - x is NaN for an infinite angle, and otherwise zero.
        angle.rest = from_bits(packed ^ ((angle.quadrant & 3) ^ 1) << PACKED_QUADRANT_POSITION) + (x - x);
    }
    return (JOIN(real_bits, 2))(angle.quadrant, bits_of(angle.rest));
}

INLINE Angle reduce_angle(real x) {
    JOIN(real_bits, 2) parts = reduce_any_angle(x);
    return (Angle){parts.x, from_bits(parts.y)};
}

// Reduces the angle pi * x, for x >= 0. Whole turns are removed from x exactly, before the multiplication by pi.
INLINE Angle reduce_half_turns(real x) {
    real quarters = 2 * mad(rint(x / 2), (real)-2, x), rounded = quarters + SHIFTER;
    return (Angle){bits_of(rounded), (quarters - (rounded - SHIFTER)) * HALF_PI};
}
