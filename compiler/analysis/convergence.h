// Finds the operations at which work-items must be together: lane primitives, and accesses made in lock step.
#pragma once

#include "compiler/base/arena.h"
#include "compiler/ir/ir.h"

typedef enum Convergence {
    CONVERGES_SUB_GROUP = 1 << 0,
    CONVERGES_WARP = 1 << 1,
} Convergence;

typedef struct ConvergenceCache {
    Arena *arena;
    Map by_function;
} ConvergenceCache;

// A set of Convergence. These look into the functions that are called, so the built-ins must have been linked.
unsigned convergence_of_block(ConvergenceCache *cache, Label label);
unsigned convergence_of_function(ConvergenceCache *cache, Value function);

// Whether the function is one of the program's, has such an operation, and has a jump back to an earlier block.
bool may_converge_in_loop(ConvergenceCache *cache, Value function);
// Whether its variables are still in memory, as they are until an optimiser has seen it.
bool is_unoptimised(Value function);
