// Runs LLVM's back end, with the choice of leaving out parts of it that LLVM's C API always includes.
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct BackEndOmissions {
    const char *pass;       // as llc's options name it, or null
    bool truncating_stores; // that narrow a vector's elements as they store them
} BackEndOmissions;

// Null if the machine cannot write that type of file.
LLVMMemoryBufferRef bridge_generate_code(LLVMTargetMachineRef machine, LLVMModuleRef module, LLVMCodeGenFileType type,
                                         BackEndOmissions omissions);

#ifdef __cplusplus
}
#endif
