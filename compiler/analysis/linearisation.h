// Schedules a function's blocks for a packet whose lanes may take different branches. This is partial linearisation,
// after Moll and Hack, "Partial Control-Flow Linearization" (PLDI 2018).
//
// A packet has one program counter, so at a divergent branch it must run both sides, each under a mask of lanes. It
// runs blocks in nested order (ir/flow.h). At a divergent branch it goes to the earlier successor and defers the later
// one. Every jump then goes to its own target or to a deferred block, whichever comes first. A branch on a uniform
// value thus stays a real branch:
//
//     if (x < n) {                         mask = x < n;
//         if (flag) A; else B;             if (any(mask)) { if (flag) A under mask; else B under mask; }
//     } else {                             if (any(~mask)) C under ~mask;
//         C;                               D for all lanes;
//     }
//     D;
//
// A loop's exits come after all of its blocks, so lanes that leave it are deferred until the last lane has left.
//
// Requires normal form. Guarantees that each lane runs the blocks that it would run alone, in the same order, and that
// all lanes which reach a block in the same iteration of the loops around it run it together. This file only plans;
// fast/widen/widen_control.c emits the code.
#pragma once

#include "compiler/ir/flow.h"

// A later block at which lanes may be waiting.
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
    Deferrals deferred; // where the other lanes wait while this block runs
    Deferrals carried;  // of a loop's header: lanes that left in earlier iterations
    bool has_own_mask;  // otherwise it runs with all the lanes of its parent
    bool may_be_empty;  // it can be reached with no lane
    bool is_guarded;    // and is then skipped, with its descendants
    bool diverges;      // its successors all get lanes, possibly none
    bool mixes_lanes;   // lanes can arrive by several edges, or in several iterations, for one run of it
} BlockSchedule;

void begin_schedule(BlockSchedule *schedules, const Flow *flow);
// Call for each block in order. True if the schedule must be made again.
bool schedule_block(Arena *arena, BlockSchedule *schedules, Block *block, bool diverges);

bool is_deferred(const BlockSchedule *schedule, const Block *block);
// Where the packet goes after sending lanes to `target`, which may be null.
Block *next_block(const BlockSchedule *schedule, Block *target);
// Where it goes after a divergent branch, unless it takes a back edge.
Block *next_after_divergence(const BlockSchedule *schedule, const Block *block);
static inline bool is_back_edge(const Block *from, const Block *to) { return to->index <= from->index; }
