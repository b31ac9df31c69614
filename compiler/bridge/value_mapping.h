// Two changes to whole modules that LLVM's C API cannot make: replacing a type everywhere, and moving one definition
// from a module to another.
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/ExternC.h>

LLVM_C_EXTERN_C_BEGIN

// Replaces types throughout a module, within arrays, structures and signatures too. `replace` returns its argument
// for a type that stays. A function or variable whose type changes is replaced by a new one of the same name.
void bridge_retype(LLVMModuleRef module, LLVMTypeRef (*replace)(LLVMTypeRef type));

// Moves a function's body or a variable's initialiser to the global of that name in another module of the same
// context, and returns that global. What it refers to is matched by name too, and declared where it is missing.
// The source becomes a declaration. NULL if the source was loaded lazily and its body cannot be read.
LLVMValueRef bridge_move_definition(LLVMModuleRef destination, LLVMValueRef source);

LLVM_C_EXTERN_C_END
