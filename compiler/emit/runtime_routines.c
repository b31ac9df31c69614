// The conversions of halves and the integer powers that LLVM's back end calls when the CPU has no instruction for them,
// and which other toolchains take from compiler-rt. This file is not part of weftcl-compiler's own code: it is compiled
// by itself, and shared_object.c links its object into the kernels that need it.
#include <stdint.h>

typedef union {
    _Float16 value;
    uint16_t bits;
} Half;

float extend_half(_Float16 value) __asm__("__extendhfsf2");
_Float16 round_double_to_half(double value) __asm__("__truncdfhf2");
_Float16 round_float_to_half(float value) __asm__("__truncsfhf2");
float float_power(float base, int exponent) __asm__("__powisf2");
double double_power(double base, int exponent) __asm__("__powidf2");

float extend_half(_Float16 value) {
    uint32_t bits = (Half){value}.bits, magnitude = bits & 0x7fff;
    union {
        uint32_t bits;
        float value;
    } result = {(magnitude << 13) + ((127 - 15) << 23)};
    if (magnitude >= 0x7c00) result.bits |= 0x7f800000 | (magnitude > 0x7c00) << 22;
    if (magnitude < 0x0400) result.value = (float)magnitude * 0x1p-24F;
    result.bits |= (bits & 0x8000) << 16;
    return result.value;
}

static uint64_t shift_right_to_even(uint64_t bits, int count) {
    return (bits + (UINT64_C(1) << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

_Float16 round_double_to_half(double value) {
    union {
        double value;
        uint64_t bits;
    } number = {value};
    const uint64_t one = UINT64_C(1) << 52;
    uint64_t fraction = number.bits & (one - 1), magnitude = 0;
    int exponent = (int)(number.bits >> 52 & 0x7ff) - 1023;
    if (exponent == 1024 && fraction)
        magnitude = 0x7e00 | fraction >> 42;
    else if (exponent > 15)
        magnitude = 0x7c00;
    else if (exponent >= -14)
        magnitude = ((uint64_t)(exponent + 15) << 10) + shift_right_to_even(fraction, 42);
    else if (exponent >= -25)
        magnitude = shift_right_to_even(one | fraction, 42 - 14 - exponent);
    return (Half){.bits = (uint16_t)((number.bits >> 48 & 0x8000) | magnitude)}.value;
}

_Float16 round_float_to_half(float value) {
    // Without `volatile`, the compiler would merge the two conversions into a call of this very function.
    volatile double exact = value;
    return round_double_to_half(exact);
}

double double_power(double base, int exponent) {
    double result = 1;
    for (int rest = exponent; rest; rest /= 2) {
        if (rest % 2) result *= base;
        base *= base;
    }
    return exponent < 0 ? 1 / result : result;
}

float float_power(float base, int exponent) { return (float)double_power(base, exponent); }
