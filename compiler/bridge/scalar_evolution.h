// Questions about loops that need LLVM's scalar evolution, which its C API lacks.
#pragma once

#include <llvm-c/Core.h>

#ifdef __cplusplus
extern "C" {
#endif

// The loop vectoriser may assume that some counters do not wrap, and test that before the loop. This keeps it away from
// each loop in which those counters differ in width.
void bridge_keep_mixed_counters_scalar(LLVMValueRef function);

#ifdef __cplusplus
}
#endif
