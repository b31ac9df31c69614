// The data that the passes on regions share. A region is the code that a work-item runs from one barrier, or from the
// start, to the next barrier or the end. The whole group runs one region before any work-item begins another.
// split_regions.c explains how regions are made.
#pragma once

#include "compiler/analysis/divergence.h"
#include "compiler/fast/scalar/item.h"

// What a group keeps between regions. The saved values that are the same for the whole group follow these fields.
typedef struct GroupState {
    int32_t next_region;
    uint32_t rows_disagree; // set by a jammed function that cannot run its rows in step
    uint64_t row_limit;     // no work-item from this id on has anything to do in the current region
} GroupState;

enum { NO_REGION = -1 };

// The address of a field of the GroupState, in a region's function.
static inline Value state_field(Builder b, uint64_t offset) {
    return build_field(b, LLVMGetParam(current_function(b), ITEM_STATE), (int64_t)offset);
}

// A value that lives across a barrier.
typedef struct Saved {
    Value value;
    Type type;
    bool is_shared;  // the same for the whole group, and kept once, in its state
    uint64_t offset; // in the state, or else in the frame
} Saved;

typedef struct Region {
    unsigned number;
    // Takes the item function's parameters, then the shared values.
    Value function;
    Value jammed; // the same for several rows in step (unroll_and_jam.c), or null
    unsigned jammed_rows;
    bool yields;     // it has a loop whose lanes may be suspended
    List shared;     // of Saved
    List successors; // the regions that can come next

    Block *start; // in the item function
    List live;    // the values that the region finds, to be restored or computed again
} Region;

// What outlives the barriers of an item function in which each barrier begins a block.
typedef struct LiveValues {
    Job *job;
    const Divergence *of_group, *of_packet;
    Map regions; // by their first block
    Map saved;   // Saved, by value
    Map costs;   // of computing a value again
} LiveValues;

// Fills in each region's `live`. It is defined in live_across_barriers.c.
void find_live_values(LiveValues *live_values);
// Null for a value that is computed again from others.
static inline Saved *saved_as(const LiveValues *live_values, Value value) {
    return map_get(&live_values->saved, value);
}
