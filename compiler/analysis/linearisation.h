// Partial linearisation, after Moll and Hack, "Partial Control-Flow Linearization" (PLDI 2018).
//
// A packet visits blocks in nested order. Where its lanes part, some are left waiting at a later block, and every
// jump goes to the earliest block that may be owed a visit. So a uniform branch stays a branch. The exits of a loop
// come after all of its blocks, so lanes that leave wait there until the last one does.
#pragma once

#include "compiler/ir/flow.h"

typedef struct Deferral {
    Block *block;
    unsigned since; // the index of the latest block that may have left lanes there
} Deferral;

// In order of block index.
typedef struct Deferrals {
    Deferral *items;
    unsigned count;
} Deferrals;

typedef struct BlockSchedule {
    Deferrals deferred; // the other lanes, while this block runs
    Deferrals carried;  // of a loop's header: lanes that left in earlier rounds
    bool has_own_mask;  // otherwise it runs with all the lanes of its parent
    bool may_be_empty;  // it can be reached with no lane
    bool is_guarded;    // and is then skipped, with its descendants
    bool diverges;      // its successors all get lanes, possibly none
    bool mixes_lanes;   // lanes can arrive by several edges, or in several rounds, for one visit
} BlockSchedule;

void begin_schedule(BlockSchedule *schedules, const Flow *flow);
// Call for each block in order. True if the schedule must be made again.
bool schedule_block(Arena *arena, BlockSchedule *schedules, Block *block, bool diverges);

bool is_deferred(const BlockSchedule *schedule, const Block *block);
// Where the packet goes after sending lanes to `target`, which may be null.
Block *next_block(const BlockSchedule *schedule, Block *target);
// Where it goes after a divergent branch, if not round a loop.
Block *next_after_divergence(const BlockSchedule *schedule, const Block *block);
static inline bool is_back_edge(const Block *from, const Block *to) { return to->index <= from->index; }
