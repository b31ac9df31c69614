// The vectoriser. From a function for one work-item it writes a new function that runs `width` of them, one on each
// lane. We call that widening. The method is that of Karrenberg and Hack, "Whole-Function Vectorization" (CGO 2011).
//
//     if (x < n)                          mask = splat(x0) + <0, 1, 2, 3> < splat(n);
//         b[x] = a[x] * k;                v = masked_load(a + x0, mask) * splat(k);
//                                         masked_store(b + x0, v, mask);
//
// The divergence analysis says which values need a vector at all, and in which order the blocks run. The vectoriser
// knows nothing of barriers, private arrays or partly empty packets: earlier passes have made them branches, loads and
// stores.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/job/job.h"

// Why the module's functions cannot be widened, or null.
const char *widening_obstacle(LLVMModuleRef module);

// The function must be normalised, and is left as it is. In the new one, a linear parameter is that of lane 0.
Value widen_function(Job *job, Value function, unsigned width);
