// The whole-function vectoriser. It writes a new function that runs `width` work-items, one on each lane.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/job/job.h"

// Why the module's functions cannot be widened, or null.
const char *widening_obstacle(LLVMModuleRef module);

// The function must be normalised, and is left as it is. In the new one, a linear parameter is that of lane 0.
Value widen_function(Job *job, Value function, unsigned width);
