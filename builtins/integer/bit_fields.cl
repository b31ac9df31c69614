// The functions of cl_khr_extended_bit_ops, which libclc lacks. They insert and extract bit fields, and reverse bits.
#include "builtins/overloads.h"

#define FIELDS(n, type, base_type)                                                                                     \
    CONST_OVERLOAD base_type##n bitfield_insert(base_type##n base, base_type##n field, uint offset, uint count) {      \
        base_type mask = low_bits_##type(count) << offset;                                                             \
        return (base & (base_type)~mask) |                                                                             \
               (as_##base_type##n((u##type##n)(as_u##type##n(field) << (u##type)offset)) & mask);                      \
    }                                                                                                                  \
    CONST_OVERLOAD u##type##n bitfield_extract_unsigned(base_type##n base, uint offset, uint count) {                  \
        return as_u##type##n(base) >> (u##type)offset & low_bits_##type(count);                                        \
    }                                                                                                                  \
    CONST_OVERLOAD type##n bitfield_extract_signed(base_type##n base, uint offset, uint count) {                       \
        u##type sign = low_bits_##type(count) ^ low_bits_##type(count) >> 1;                                           \
        return as_##type##n((u##type##n)((bitfield_extract_unsigned(base, offset, count) ^ sign) - sign));             \
    }                                                                                                                  \
    CONST_OVERLOAD base_type##n bit_reverse(base_type##n base) {                                                       \
        return as_##base_type##n((u##type##n)__builtin_elementwise_bitreverse(as_u##type##n(base)));                   \
    }

// OpenCL C takes a shift's count modulo the type's width, so low_bits must treat a count of zero separately.
#define FIELDS_OF_WIDTH(type)                                                                                          \
    static u##type low_bits_##type(uint count) { return count ? (u##type) - 1 >> (8 * sizeof(type) - count) : 0; }     \
    EACH_SIZE(FIELDS, type, type)                                                                                      \
    EACH_SIZE(FIELDS, type, u##type)
EACH_SIGNED(FIELDS_OF_WIDTH)
