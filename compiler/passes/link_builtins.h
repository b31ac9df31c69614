// Brings into a retargeted module the built-in functions that it calls.
#pragma once

#include "compiler/job.h"

// The string attribute that marks a function of the library.
#define BUILTIN_ATTRIBUTE "weft-builtin"

// Links exactly what the module calls, transitively, with internal linkage. The primitives stay declarations.
// A call that allows approximation (afn) goes to the library's relaxed_NAME, if it has one.
// Calls of the built-in printf are lowered, or else go to a declaration of that name.
void link_builtins(Job *job);

// The same without lowering printf. It needs only the job's context and module.
void link_library(Job *job);
