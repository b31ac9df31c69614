// Links into a module the built-in functions that it calls. The module must have been retargeted.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/job/job.h"

// Links exactly what the module calls, transitively, with internal linkage. The primitives stay declarations.
// A call that allows approximation (afn) goes to the library's relaxed_NAME, if it has one.
// Calls of the built-in printf go to a declaration of that name. It needs only the job's context and module.
void link_builtins(Job *job);
