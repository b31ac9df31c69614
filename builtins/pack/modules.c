// Helpers that the steps of weftcl-pack share: reading an LLVM module, running passes on it, and looking up a function.
#include "builtins/pack/pack.h"

#include <err.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>

LLVMModuleRef read_module(LLVMContextRef context, const char *path) {
    LLVMMemoryBufferRef bytes;
    char *reason;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &bytes, &reason)) errx(EXIT_FAILURE, "%s: %s", path, reason);
    LLVMModuleRef module;
    if (LLVMParseBitcodeInContext2(context, bytes, &module)) errx(EXIT_FAILURE, "%s is not bitcode", path);
    LLVMDisposeMemoryBuffer(bytes);
    return module;
}

void run_passes(LLVMModuleRef module, const char *passes) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(module, passes, NULL, options);
    if (error) errx(EXIT_FAILURE, "%s", LLVMGetErrorMessage(error));
    LLVMDisposePassBuilderOptions(options);
}

bool defines_function(LLVMModuleRef module, const char *name) {
    Value function = LLVMGetNamedFunction(module, name);
    return function && !LLVMIsDeclaration(function);
}
