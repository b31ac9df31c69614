// What LLVM's C interface lacks for loading a module piecemeal and for moving its variables.
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Reads the body of a function of a lazily loaded module. False if the bitcode is damaged.
bool module_read_function(LLVMValueRef function);

// Makes declarations of the functions that were not read, and finishes loading.
bool module_skip_unread_functions(LLVMModuleRef module);

// Afterwards, instructions use the variable directly and not through constant expressions or aggregates.
void module_expose_uses(LLVMValueRef variable);

// `handler` must not return.
void on_llvm_out_of_memory(void (*handler)(void *unused, const char *reason, bool wants_report));

#ifdef __cplusplus
}
#endif
