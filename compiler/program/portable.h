// Portable bitcode, the heart of a program binary: a spir64 module whose kernels record their build options.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/program/options.h"
#include "contracts/compiler_protocol.h"

// The symbol of the built-in printf in a module made from source. The plain name is left for the program to use.
#define PRINTF_SYMBOL "_Z6printfPU3AS2Kcz"

// A context that writes LLVM's errors to the log.
LLVMContextRef open_context(FILE *log);

// Null, with the reason in the log, unless this is portable bitcode. The bytes must outlive the module.
LLVMModuleRef read_portable(LLVMContextRef context, ByteSpan bitcode, FILE *log);
// The same, but leaves the bodies of the functions unread and unchecked.
LLVMModuleRef read_portable_lazily(LLVMContextRef context, ByteSpan bitcode, FILE *log);
ByteSpan write_portable(LLVMModuleRef module);

bool is_kernel(Value function);
// The function that Clang moved the kernel's statements to, or else the kernel.
Value kernel_body(Value kernel);
const char *kernel_body_name(const char *kernel);
// As the programmer wrote it: unmangled, and without what Clang adds to the name of a kernel's body.
const char *source_name(Value value);

// The name under which a declared function is a built-in, if it is one. That is mostly its own name.
const char *builtin_symbol(Value declaration);

// One operand of a piece of the kernel's metadata: null, or an empty text, if there is none.
Value metadata_operand(Value kernel, const char *name, unsigned index);
const char *metadata_text(Value kernel, const char *name, unsigned index);

// Marks the module's kernels with those of the effects that outlast the front end.
void record_effects(LLVMModuleRef module, unsigned effects);
bool has_effect(Value kernel, OptionEffect effect);
// With -g -cl-opt-disable.
bool is_built_for_debugging(Value kernel);
