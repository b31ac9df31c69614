// Shorthands for building LLVM IR: constants, blocks, memory accesses, calls and vector shuffles.
#pragma once

#include "compiler/ir/ir.h"

Type integer_type(Builder b, unsigned bits);
Type pointer_type(Builder b, AddressSpace space);
// An integer, or a vector that repeats it.
Value constant_of(Type type, int64_t value);
Value float_constant_of(Type type, double value);
static inline Value constant32(Builder b, int64_t value) { return constant_of(integer_type(b, 32), value); }
static inline Value constant64(Builder b, int64_t value) { return constant_of(integer_type(b, 64), value); }
// The vector 0, step, 2 * step and so on.
Value constant_ramp(Type vector, int64_t step);

Value current_function(Builder b);
Label add_label(Builder b, const char *name);
// Gives the function an empty entry block and moves there. Returns the old one.
Label make_new_entry(Builder b, Value function);
// New code goes before the instruction and takes its source location.
void position_before(Builder b, Value instruction);
void position_after(Builder b, Value instruction);
void replace_instruction(Value instruction, Value replacement);
// Inlines the call, but none of the calls that it copies. False if it cannot be done.
bool inline_one_call(Value call);
void add_incoming(Value phi, Value value, Label from);

// Allocates a variable in the function's entry block, where LLVM promotes it to registers if it can.
Value build_variable(Builder b, Type type);
Value build_offset(Builder b, Value pointer, Value bytes);
static inline Value build_field(Builder b, Value pointer, int64_t bytes) {
    return build_offset(b, pointer, constant64(b, bytes));
}
Value build_load(Builder b, Type type, Value pointer, unsigned alignment);
Value build_store(Builder b, Value value, Value pointer, unsigned alignment);
// The alignment of what lies `offset` bytes after an aligned address.
static inline unsigned alignment_at(unsigned alignment, uint64_t offset) {
    uint64_t bits = alignment | offset;
    return (unsigned)(bits & -bits);
}

Value build_call(Builder b, Value function, Value *arguments);
// Gives a direct call its function's attributes for structures that are passed by value. The code generator puts such a
// structure where the call says, and looks for it where the function says.
void copy_passing_attributes(Value call);
Value build_intrinsic_call(Builder b, const char *name, Type result, Value *arguments, unsigned count);
#define BUILD_INTRINSIC(b, name, result, ...)                                                                          \
    build_intrinsic_call(b, name, result, (Value[]){__VA_ARGS__}, COUNT_OF(((Value[]){__VA_ARGS__})))
// Declares the function if need be.
Value build_call_by_name(Builder b, const char *name, Type result, Value *arguments, unsigned count);
// Gives the divisor, or 1 if dividing by it could trap.
Value build_safe_divisor(Builder b, Value divisor, bool is_signed);
// Gives the same integer, in a way that the optimiser and the back end cannot see through.
Value build_hidden(Builder b, Value value);
void build_prefetch(Builder b, Value pointer);
// A copy of the instruction, with other operands (for a call, other arguments).
Value build_copy(Builder b, Value instruction, Value *operands);
// The same element-wise operation, on operands of another length. It keeps only the flags for fast maths.
Value build_with_type(Builder b, Value instruction, Type result, Value *operands);
// Branches on a condition that is nearly always true.
void build_likely_branch(Builder b, Value condition, Label usual, Label rare);

// `second` may be null. A negative index gives poison.
Value build_shuffle(Builder b, Value first, Value second, const int *indices, unsigned count);
// `count` elements, from `start` on and `step` apart.
Value build_slice(Builder b, Value vector, int start, int step, unsigned count);
// Joins scalars or vectors of one type, end to end, into one vector.
Value build_concatenation(Builder b, const Value *pieces, unsigned count);
Value build_splat(Builder b, Value scalar, unsigned count);
