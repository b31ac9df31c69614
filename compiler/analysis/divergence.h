// The shape of every value of a function, and the order in which a packet visits its blocks. Each depends on the
// other: a branch on a varying value splits the lanes, and a phi varies where they meet again.
//
// Requires the form that `normalise` gives: branches only, one return, reducible and simplified loops, LCSSA.
#pragma once

#include "compiler/analysis/linearisation.h"
#include "compiler/analysis/shape.h"
#include "compiler/ir/flow.h"

// Among which work-items a uniform value is the same.
typedef enum Scope { SCOPE_PACKET, SCOPE_GROUP } Scope;

struct Divergence {
    Arena *arena;
    LLVMTargetDataRef layout;
    Scope scope;
    Flow flow;
    Map shapes;
    BlockSchedule *schedules; // by block index
};

Divergence *analyse_divergence(Arena *arena, Value function, Scope scope);

Shape shape_of(const Divergence *analysis, Value value);
static inline BlockSchedule *schedule_of(const Divergence *analysis, const Block *block) {
    return &analysis->schedules[block->index];
}
// Whether every lane that entered the function is there whenever the block runs.
bool keeps_all_lanes(const Divergence *analysis, const Block *block);
// How much more often than the function the block may be expected to run.
static inline double weight_of(const Block *block) { return (double)(1u << 3 * MIN(block->loop_depth, 8)); }
