// Inline assembly. No instruction is supported, but programs for GPUs use empty statements to steer their compilers.
#pragma once

#include "compiler/ir/ir.h"

// Replaces each statement that holds no instruction by what its operands and clobbers alone would do.
void lower_empty_assembly(LLVMModuleRef module);

bool is_assembly(Value instruction);

// Erases a call of a function or of assembly, with `result` in place of its value. `asm goto` falls through.
void erase_call(Value call, Value result);
