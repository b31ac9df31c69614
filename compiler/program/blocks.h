// Blocks and the handles of OpenCL C 2.0, in portable bitcode. Clang makes a function of each block's body, and for an
// enqueued block also a kernel that calls this function.
#pragma once

#include "compiler/ir/ir.h"

// Whether the first parameter is a generic pointer, as that of no other kernel can be.
bool takes_block(Value function);
// Also for a declaration.
bool is_block_kernel(Value function);
// The function that a block's kernel calls, or null.
Value block_body(Value kernel);

// For a module straight from Clang.
void tidy_blocks_and_handles(LLVMModuleRef module);

// The source that follows Clang's base header from OpenCL C 2.0 on.
extern const char null_handles_header[];
