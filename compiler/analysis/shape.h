// How a value differs from one lane to the next.
#pragma once

#include "compiler/ir/ir.h"

#include <llvm-c/Target.h>

typedef enum ShapeKind { SHAPE_UNKNOWN, SHAPE_LINEAR, SHAPE_VARYING } ShapeKind;

enum { ALL_BITS = 64 };
// A pattern that repeats more often than this is not worth a guess.
enum { SHORTEST_PERIOD = 8 };

// In a linear value, lane l holds lane 0's value plus l * stride, in the lowest `certain_bits` bits. So extending a
// 32-bit index leaves 32 certain bits. With none, the stride is a guess that is worth testing at run time.
typedef struct Shape {
    ShapeKind kind;
    unsigned certain_bits;
    int64_t stride;
    uint64_t block; // a power of two such that all lanes have the same quotient by it, or zero
} Shape;

#define UNIFORM STRIDED(0)
#define VARYING ((Shape){.kind = SHAPE_VARYING})
#define LINEAR(bits, step) ((Shape){.kind = SHAPE_LINEAR, .certain_bits = (bits), .stride = (step)})
#define STRIDED(stride) LINEAR(ALL_BITS, stride)
#define GUESSED(stride) LINEAR(0, stride)

static inline bool is_linear(Shape shape) { return shape.kind == SHAPE_LINEAR; }
static inline bool is_exact(Shape shape) { return shape.certain_bits == ALL_BITS; }
// Uniform, or likely to be.
static inline bool is_likely_uniform(Shape shape) { return is_linear(shape) && !shape.stride; }
static inline bool is_uniform(Shape shape) { return is_exact(shape) && !shape.stride; }
static inline bool same_shape(Shape a, Shape b) {
    return a.kind == b.kind && a.certain_bits == b.certain_bits && a.stride == b.stride && a.block == b.block;
}

// Of a value that is one of two, the same one in all lanes.
Shape join_shapes(Shape a, Shape b);
// Of a value whose lanes each come from one of several values of that joined shape.
Shape divergent_join_shape(Shape joined);

// For a division, remainder, shift or mask by a constant: the number that it divides by. Else zero.
uint64_t constant_divisor(Value instruction);

typedef struct Divergence Divergence;
// From the shapes of its operands. Not for phis.
Shape derive_shape(const Divergence *analysis, Value instruction);
