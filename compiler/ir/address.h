// Pointers taken apart: the object that one points into, and its offset as a sum of terms.
#pragma once

#include "compiler/ir/ir.h"

#include <llvm-c/Target.h>

// The parameter, variable or loaded pointer that every path derives the pointer from, or null.
Value underlying_object(Value pointer);
// Sees through generic pointers where it can.
AddressSpace space_of(Value pointer);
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
// One step: the terms are the instruction's own indices.
Address split_element_pointer(LLVMTargetDataRef layout, Value gep);
bool differ_by_constant(const Address *a, const Address *b);
