// A region is the code that a work-item runs from one barrier, or from the start, to the next barrier or the end.
// The whole group runs one region before any work-item begins another.
#pragma once

#include "compiler/analysis/divergence.h"
#include "compiler/fast/scalar/item.h"

// The shared values follow these fields.
typedef struct GroupState {
    int32_t next_region;
    uint32_t rows_disagree; // by the function that runs several rows
    uint64_t row_limit;     // no work-item from this id on has anything to do in the current region
} GroupState;

enum { NO_REGION = -1 };

// In a region's function.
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
    Value jammed; // the same for several rows at once, or null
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

// survivors.c: fills in each region's `live`.
void find_live_values(LiveValues *live_values);
// Null for a value that is computed again from others.
static inline Saved *saved_as(const LiveValues *live_values, Value value) {
    return map_get(&live_values->saved, value);
}
