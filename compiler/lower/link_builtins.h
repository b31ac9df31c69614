// Brings into a retargeted module the built-in functions that it calls.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/job/job.h"

// The string attribute that marks a function of the library.
#define BUILTIN_ATTRIBUTE "weft-builtin"

// Whether the function has a body that is the program's, and not the library's.
static inline bool is_own_function(Value function) {
    return function && !LLVMIsDeclaration(function) && !has_annotation(function, BUILTIN_ATTRIBUTE);
}

// Links exactly what the module calls, transitively, with internal linkage. The primitives stay declarations.
// A call that allows approximation (afn) goes to the library's relaxed_NAME, if it has one.
// Calls of the built-in printf go to a declaration of that name. It needs only the job's context and module.
void link_builtins(Job *job);
