// Makes a kernel that runs the constructors of program-scope variables in C++ for OpenCL, and recognises such kernels.
#pragma once

#include "compiler/ir/ir.h"

// Makes a kernel that runs all that Clang listed in llvm.global_ctors, if it listed any.
void gather_constructors(LLVMModuleRef module);

// The driver runs such a kernel once, on one work-item, before any other. Each linked object may bring one.
bool is_constructor_kernel(Value function);
