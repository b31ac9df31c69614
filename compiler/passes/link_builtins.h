// Brings into a retargeted module the built-in functions that it calls.
#pragma once

#include "compiler/job.h"

// The string attribute that marks a function of the library.
#define BUILTIN_ATTRIBUTE "weft-builtin"

// Links exactly what the module calls, transitively, with internal linkage. The primitives stay declarations.
// A call that allows approximation (afn) goes to the library's relaxed_NAME, if it has one.
void link_builtins(Job *job);
