// Analyses pointers. It finds the object that a pointer points into, and splits an address into a root, a constant and
// a sum of scaled indices, so that `&a[4 * i + 1]` for floats becomes a + 4 + 16 * i.
#pragma once

#include "compiler/ir/ir.h"

#include <llvm-c/Target.h>

// The parameter, variable or loaded pointer that every path derives the pointer from, or null.
Value underlying_object(Value pointer);
// The address space of the pointer. For a generic pointer it is that of its object, if the object is known.
AddressSpace space_of(Value pointer);
// Whether the accessed object is known to have at most 2^30 bytes, so that 32 bits of an offset are all of it.
bool points_into_small_object(Value access);

// Whether two accesses may touch the same memory, by the tags that the pass tag_aliases gave them.
bool may_alias(Value access, Value other);

uint64_t field_offset(LLVMTargetDataRef layout, Type aggregate, unsigned index);

// The value is sign-extended to 64 bits, then scaled.
typedef struct Term {
    Value value;
    int64_t scale;
} Term;

enum { MAX_TERMS = 12 };

typedef struct Address {
    Value root;
    int64_t constant;
    Term terms[MAX_TERMS];
    unsigned count;
} Address;

typedef enum Precision {
    EXACTLY,
    MODULO_32_BITS, // which sees through more, and is enough to compare two addresses in a small object
} Precision;

Address split_address(LLVMTargetDataRef layout, Value pointer, Precision precision);
// Splits one getelementptr, and no further: the terms are the instruction's own indices.
Address split_element_pointer(LLVMTargetDataRef layout, Value gep);
bool differ_by_constant(const Address *a, const Address *b);
