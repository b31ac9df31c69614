// Divergence analysis: finds which values and branches differ between work-items. It gives every value of a function a
// shape (shape.h), and every block a place in the packet's schedule (linearisation.h).
//
// Requires normal form (job/llvm_passes.h), and asserts it. The function's parameters carry their shapes as
// annotations.
#pragma once

#include "compiler/analysis/linearisation.h"
#include "compiler/analysis/shape.h"
#include "compiler/ir/flow.h"

typedef struct Divergence {
    Arena *arena;
    LLVMTargetDataRef layout;
    Flow flow;
    Shapes shapes;
    BlockSchedule *schedules; // by block index
} Divergence;

Divergence *analyse_divergence(Arena *arena, Value function, Scope scope);

static inline Shape shape_of(const Divergence *analysis, Value value) { return find_shape(&analysis->shapes, value); }
static inline BlockSchedule *schedule_of(const Divergence *analysis, const Block *block) {
    return &analysis->schedules[block->index];
}
// Whether every lane that entered the function is there whenever the block runs.
bool keeps_all_lanes(const Divergence *analysis, const Block *block);
// How much more often than the function the block may be expected to run.
static inline double weight_of(const Block *block) { return (double)(1u << 3 * MIN(block->loop_depth, 8)); }
