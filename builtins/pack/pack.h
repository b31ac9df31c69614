// Declares the steps of weftcl-pack, the build-time tool that makes the built-in library, builtins.lib. A "unit" is the
// module of one source file, or of libclc. The tool simplifies each unit, merges them all into one module, and writes
// that in pieces behind an index.
#pragma once

#include "compiler/ir/ir.h"

// The library's only global variables are constant tables.
#define FOR_EACH_TABLE(table, module) FOR_EACH_LINKED (Value, table, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)

// modules.c. Any failure ends the program with a message.
LLVMModuleRef read_module(LLVMContextRef context, const char *path);
void run_passes(LLVMModuleRef module, const char *passes);
bool defines_function(LLVMModuleRef module, const char *name);

// unit.c: makes what Clang compiled from one source file ready to be packed.
void prepare_unit(LLVMModuleRef unit);

// libclc.c: leaves in libclc only what `library` lacks, in the form of a prepared unit.
void convert_libclc(LLVMModuleRef libclc, LLVMModuleRef library);

// merge.c: moves a unit's definitions into the library and disposes of the unit. `number` must differ for each.
void merge_unit(LLVMModuleRef library, LLVMModuleRef unit, unsigned number);
// Inlines the smallest functions, and fails if the library calls anything that it does not define.
void finish_library(LLVMModuleRef library);

// pieces.c: empties the module into the indexed file.
void write_library(LLVMModuleRef library, const char *path);
