// Lets an executable mention what it lacks, in code that can never run.
#pragma once

#include <llvm-c/Types.h>

// Erases the assembly and the calls of undefined functions that no kernel can reach, whatever its arguments, and gives
// a value to the undefined variables that none can use. This is slow, so it is for modules that failed their check.
void remove_unreached_faults(LLVMModuleRef module);
