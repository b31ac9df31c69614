// Handles inline assembly in kernels. No instruction is supported, but an empty statement is, because programs for GPUs
// use those to restrain their compilers' optimisations.
#pragma once

#include "compiler/ir/ir.h"

// Replaces each statement that holds no instruction by what its operands and clobbers alone would do.
void lower_empty_assembly(LLVMModuleRef module);

bool is_assembly(Value instruction);

// Erases a call of a function or of assembly, with `result` in place of its value. `asm goto` falls through.
void erase_call(Value call, Value result);
