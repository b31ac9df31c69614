// Lets a test of built-in functions evaluate many OpenCL C expressions in x, y and z, on many operands, in one kernel,
// and compare the bits of each result.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SAMPLES = 48 * 41, MAX_EXPRESSIONS = 128 }; // Vectors of every size divide the samples, and leave a tail.

typedef struct {
    const char *name;
    int bits;
    bool is_signed, is_real;
} ScalarType;

enum { INTEGER_TYPES = 8, FLOAT_TYPE = 8, DOUBLE_TYPE = 9, HALF_TYPE = 10, SCALAR_TYPES = 11 };
extern const ScalarType scalar_types[SCALAR_TYPES];

__int128 lowest_of(const ScalarType *type);
__int128 highest_of(const ScalarType *type);
__int128 integer_from_bits(const ScalarType *type, uint64_t bits);
long double value_from_bits(const ScalarType *type, uint64_t bits);
uint64_t bits_of_real(const ScalarType *type, long double value); // Rounds in the current mode.

// The bits of x, y or z (operand 0, 1 or 2): mostly values at the edges of some type, or next to a tie.
uint64_t sample_bits(const ScalarType *type, int operand, size_t sample);

typedef struct {
    const ScalarType *type; // of x, y and z
    int size;               // 1 for scalars
    size_t count;
    char *texts[MAX_EXPRESSIONS];
    uint64_t wanted[MAX_EXPRESSIONS][SAMPLES];
} Expressions;

Expressions *begin_expressions(const ScalarType *type, int size);

// Takes over `text`, an integer expression in which # stands for the size. Returns the row to fill with its values,
// each extended to 64 bits.
uint64_t *add_expression(Expressions *expressions, char *text);

// Runs the kernel, and frees the expressions.
void check_expressions(Expressions *expressions);

typedef __int128 Wide;

// Adds to `expressions` of `type` one whose result has that type's size. `value` is C, in Wide x, y and z.
#define INTEGER(text, value)                                                                                           \
    do {                                                                                                               \
        uint64_t *wanted = add_expression(expressions, format_text("as_%s#(%s)", type->name, text));                   \
        for (size_t i = 0; i < SAMPLES; i++) {                                                                         \
            __attribute__((unused)) Wide x = integer_from_bits(type, sample_bits(type, 0, i)),                         \
                                         y = integer_from_bits(type, sample_bits(type, 1, i)),                         \
                                         z = integer_from_bits(type, sample_bits(type, 2, i));                         \
            wanted[i] = integer_from_bits(type, value);                                                                \
        }                                                                                                              \
    } while (0)
