// The program that turns compiled OpenCL C and libclc into the built-in library. It runs only at build time.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

#define EACH_FUNCTION(function, module)                                                                                \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); (function); (function) = LLVMGetNextFunction(function))
#define EACH_TABLE(table, module)                                                                                      \
    for (LLVMValueRef table = LLVMGetFirstGlobal(module); (table); (table) = LLVMGetNextGlobal(table))

// modules.c. Any failure ends the program with a message.
LLVMModuleRef read_module(LLVMContextRef context, const char *path);
void run_passes(LLVMModuleRef module, const char *passes);
const char *name_of(LLVMValueRef value);
void rename_value(LLVMValueRef value, const char *name);
unsigned count_instructions(LLVMValueRef function);
bool defines_function(LLVMModuleRef module, const char *name);

// unit.c: makes what Clang compiled from one source file ready to be packed.
void prepare_unit(LLVMModuleRef unit);

// libclc.c: leaves in libclc only what `library` lacks, in the form of a prepared unit.
void convert_libclc(LLVMModuleRef libclc, LLVMModuleRef library);

// merge.c
void merge_unit(LLVMModuleRef library, LLVMModuleRef unit, unsigned number);
void finish_library(LLVMModuleRef library);

// pieces.c: empties the module into the indexed file.
void write_library(LLVMModuleRef library, const char *path);
