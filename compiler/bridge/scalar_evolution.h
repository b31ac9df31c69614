// Questions about loops that need LLVM's scalar evolution, which its C API lacks.
#pragma once

#include <llvm-c/Core.h>

#ifdef __cplusplus
extern "C" {
#endif

// Keeps the loop vectoriser away from the loops in which it could overlook that a counter wraps.
void bridge_keep_wrapping_loops_scalar(LLVMValueRef function_handle);

#ifdef __cplusplus
}
#endif
