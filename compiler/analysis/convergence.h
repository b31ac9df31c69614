// Finds convergent operations, at which work-items must be together: the lane primitives of sub-group functions, and
// accesses that a warp makes in lock step.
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

// These give a set of Convergence flags. They look into the functions that are called, so the built-ins must be linked.
unsigned convergence_of_block(ConvergenceCache *cache, Label label);
unsigned convergence_of_function(ConvergenceCache *cache, Value function);

// Whether the function is one of the program's, has such an operation, and has a jump back to an earlier block.
bool may_converge_in_loop(ConvergenceCache *cache, Value function);
// Whether its variables are still in memory, as they are until an optimiser has seen it.
bool is_unoptimised(Value function);
