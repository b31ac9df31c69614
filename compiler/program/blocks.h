// Recognises OpenCL C 2.0's blocks in portable bitcode, and corrects Clang's code for them and for handles (queue_t,
// clk_event_t and reserve_id_t). Clang makes a function of each block's body. For a block that is enqueued, it also
// makes a kernel that calls this function.
#pragma once

#include "compiler/ir/ir.h"

// Whether the function is a block's body or a block's kernel. Their first parameter is a generic pointer, which no
// ordinary kernel can have.
bool takes_block(Value function);
// Whether the function is the kernel of an enqueued block. It may be only a declaration.
bool is_block_kernel(Value function);
// The function that a block's kernel calls, or null.
Value block_body(Value kernel);

// Applies the corrections to a module that Clang has just emitted.
void correct_blocks_and_handles(LLVMModuleRef module);

// OpenCL C source that redefines CLK_NULL_QUEUE and the other null handles. From OpenCL C 2.0 on, it is included after
// Clang's base header.
extern const char null_handles_header[];
