// Calls of the primitives that find things outside a kernel's code.
#pragma once

#include "compiler/program/portable.h"

// Calls a function without side effects that gives a pointer, and declares it if need be. `argument` may be null.
LLVMValueRef build_pointer_primitive(LLVMModuleRef module, LLVMBuilderRef builder, const char *name,
                                     SpirAddressSpace space, LLVMValueRef argument);
LLVMValueRef build_launch_pointer(LLVMModuleRef module, LLVMBuilderRef builder);

LLVMValueRef build_byte_offset(LLVMBuilderRef builder, LLVMValueRef pointer, uint64_t offset);
// Loads a pointer from a record that does not change while a kernel runs.
LLVMValueRef build_pointer_field(LLVMBuilderRef builder, LLVMValueRef record, size_t offset, SpirAddressSpace space);
