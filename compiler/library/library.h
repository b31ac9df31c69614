// Looks functions up in the library of OpenCL built-ins. The library is one file, which holds many small bitcode
// modules (pieces) and an index of the names that they define.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stddef.h>

// Maps the library that lies beside this program. Call it once, before forking. On failure errno says why.
bool library_open(void);

// Whether a module may call this function without defining it. The name is mangled.
bool library_defines(const char *name);

// The first name in the library that sorts after `text`, or NULL.
const char *library_name_after(const char *text);

// Reads the piece that defines a name, leaving the bodies of its functions unread. NULL if there is none.
LLVMModuleRef library_load(LLVMContextRef context, const char *name);
