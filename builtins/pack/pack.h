// The program that turns compiled OpenCL C and libclc into the built-in library. It runs only at build time.
#pragma once

#include "compiler/ir/ir.h"

#define FOR_EACH_TABLE(table, module) FOR_EACH_LINKED (Value, table, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)

// modules.c. Any failure ends the program with a message.
LLVMModuleRef read_module(LLVMContextRef context, const char *path);
void run_passes(LLVMModuleRef module, const char *passes);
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
