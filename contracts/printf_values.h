// How a kernel passes printf's arguments to the driver. The compiler (compiler/lower/lower_printf.c) packs them into a
// list, and the driver (device/services/printf.c) formats them. The list is not stored in program binaries, so its
// layout may change between releases.
//
// Each argument is a PrintfValue followed by its elements, and starts at a multiple of PRINTF_VALUE_ALIGNMENT. A value
// of kind PRINTF_END closes the list.
#pragma once

#include <stdint.h>

typedef enum PrintfKind { PRINTF_END, PRINTF_INTEGER, PRINTF_FLOAT, PRINTF_POINTER } PrintfKind;

typedef struct PrintfValue {
    uint32_t kind; // PrintfKind
    uint16_t element_size;
    uint16_t element_count; // 1 for a scalar
} PrintfValue;

enum { PRINTF_VALUE_ALIGNMENT = 8 };

// The distance in bytes from this value to the next.
static inline uint64_t printf_value_stride(PrintfValue value) {
    uint64_t size = sizeof value + (uint64_t)value.element_size * value.element_count;
    return size + -size % PRINTF_VALUE_ALIGNMENT;
}
