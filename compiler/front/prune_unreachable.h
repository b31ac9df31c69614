// Lets a program use undefined symbols and inline assembly in code that can never run, as in `if (IS_GPU) asm(...)`.
// Other drivers accept such programs, because they optimise before they link.
#pragma once

#include <llvm-c/Types.h>

// Erases the assembly and the calls of undefined functions that no kernel can reach, whatever its arguments, and gives
// a value to the undefined variables that none can use. This is slow, so it is for modules that failed their check.
void prune_unreachable_uses(LLVMModuleRef module);
