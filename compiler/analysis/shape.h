// A value's shape says how it differs from one lane of a packet to the next. The vectoriser picks its code by shape.
//
//     Shape             Example, with lanes along x    Code for a load through it
//     uniform           a + get_global_id(1)           one scalar load
//     strided           a + x                          one vector load, or a few and a shuffle
//     32 certain bits   a + (uint)(x + k)              the same, if the object is too small for the index to wrap
//     guessed stride    a + clamp(x, 0, n)             a test at run time, and then a vector load or a gather
//     varying           a + b[x]                       a gather
//
// The first four are linear: uniform is a stride of zero. Shapes form a lattice, from unknown through linear with fewer
// and fewer certain bits to varying. Strides as shapes follow Karrenberg and Hack, "Whole-Function Vectorization" (CGO
// 2011). The count of certain bits is our addition, since OpenCL C indexes with 32-bit integers that may wrap.
#pragma once

#include "compiler/base/arena.h"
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
static inline bool is_likely_uniform(Shape shape) { return is_linear(shape) && !shape.stride; }
static inline bool is_uniform(Shape shape) { return is_exact(shape) && !shape.stride; }
static inline bool same_shape(Shape a, Shape b) {
    return a.kind == b.kind && a.certain_bits == b.certain_bits && a.stride == b.stride && a.block == b.block;
}

// The shape of a value that is one of two, where all lanes make the same choice.
Shape join_shapes(Shape a, Shape b);
// What is left of a joined shape if each lane makes its own choice.
Shape divergent_join_shape(Shape joined);

// For a division, remainder, shift or mask by a constant: the number that it divides by. Else zero.
uint64_t constant_divisor(Value instruction);

// Among which work-items a uniform value is the same.
typedef enum Scope { SCOPE_PACKET, SCOPE_GROUP } Scope;

// The shapes of a function's values, as far as they are known.
typedef struct Shapes {
    Scope scope;
    Map by_value;
} Shapes;

// Constants, and values that have no shape yet, count as uniform.
Shape find_shape(const Shapes *shapes, Value value);
// The shape of an instruction's result, from those of its operands. The instruction must not be a phi.
Shape derive_shape(const Shapes *shapes, Value instruction);
