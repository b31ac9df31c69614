// Searches blocks and the functions that they call for convergent operations, and remembers the answer for each
// function.
#include "compiler/analysis/convergence.h"

#include "compiler/bridge/transforms.h"
#include "compiler/ir/flow.h"
#include "compiler/job/primitives.h"

unsigned convergence_of_block(ConvergenceCache *cache, Label label) {
    unsigned found = 0;
    FOR_EACH_IN_BLOCK (call, label) {
        if (is_lock_step(call))
            found |= CONVERGES_WARP;
        else if (is_lane_primitive(call))
            found |= CONVERGES_SUB_GROUP;
        else if (callee_of(call))
            found |= convergence_of_function(cache, callee_of(call));
    }
    return found;
}

unsigned convergence_of_function(ConvergenceCache *cache, Value function) {
    unsigned *found = map_get(&cache->by_function, function);
    if (found) return *found;
    map_set(cache->arena, &cache->by_function, function, found = ALLOCATE(cache->arena, unsigned, 1));
    FOR_EACH_LABEL (label, function) *found |= convergence_of_block(cache, label);
    return *found;
}

bool may_converge_in_loop(ConvergenceCache *cache, Value function) {
    return is_own_function(function) && convergence_of_function(cache, function) &&
           backward_jumps(cache->arena, function).count;
}

static bool could_be_promoted(Value variable) {
    FOR_EACH_USE (use, variable) {
        Value user = LLVMGetUser(use);
        if (!bridge_is_hint(user) && (pointer_of(user) != variable || LLVMGetVolatile(user))) return false;
    }
    return is_used(variable);
}

bool is_unoptimised(Value function) {
    FOR_EACH_IN_BLOCK (variable, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(variable) && could_be_promoted(variable)) return true;
    return false;
}
