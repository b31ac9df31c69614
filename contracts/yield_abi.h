// What the driver and a kernel agree on when work-items have to wait for one another. Both executors use the first
// half. The second half is for the fast path, whose side of it is compiler/fast/regions/add_yield_points.c.
#pragma once

#include "contracts/kernel_abi.h"

// The aligned set of work-items, by linear id, that runs in lock step in a kernel with volatile local memory.
enum { WEFT_WARP_SIZE = 32 };

typedef enum WeftItemState {
    WEFT_ITEM_NEW,
    WEFT_ITEM_READY,
    WEFT_ITEM_POLLING,          // in a loop that reads shared memory; it lets others run, but waits for nobody
    WEFT_ITEM_AWAITS_SUB_GROUP, // at a lane primitive
    WEFT_ITEM_AWAITS_WARP,      // at an access that is made in lock step
    WEFT_ITEM_AWAITS_TURN,      // at a work-group function, which work-items pass in order
    WEFT_ITEM_AWAITS_GROUP,     // at a barrier
    WEFT_ITEM_FINISHED,
} WeftItemState;

// How a polling loop is getting on, from the least likely to be waiting to the most.
typedef enum WeftPolling {
    WEFT_POLLING_BUSY,
    WEFT_POLLING_LONG,  // for WEFT_LONG_POLLING rounds or more
    WEFT_POLLING_STUCK, // its rounds repeat exactly, so only someone else's write can end it
} WeftPolling;

enum { WEFT_LONG_POLLING = 1 << 18 };

// A place is a point in a kernel's code at which a work-item can stop. Its two halves number those points in two
// topological orders, which take the arms of each branch in opposite turns. A point that leads to another is lower in
// both, while points on different arms are not.
typedef uint64_t WeftPlace;
enum { WEFT_PLACE_HALF = 32 };

typedef enum WeftLaneCallKind {
    WEFT_LANE_CALL_NOTHING,
    WEFT_LANE_CALL_BALLOT,
    WEFT_LANE_CALL_SHUFFLE,
    WEFT_LANE_CALL_REDUCE,
    WEFT_LANE_CALL_SCAN,
} WeftLaneCallKind;

typedef enum WeftLaneType { WEFT_LANE_UINT, WEFT_LANE_ULONG, WEFT_LANE_FLOAT, WEFT_LANE_DOUBLE } WeftLaneType;

// Why the fast path calls the driver.
typedef enum WeftYieldReason {
    WEFT_YIELD_POLL,       // `detail` is a WeftPolling, with the flags below
    WEFT_YIELD_SUB_GROUP,  // in a split packet; `detail` is a WEFT_LANE_CALL_DETAIL, and the operands are in the record
    WEFT_YIELD_WARP,       // in a split packet
    WEFT_YIELD_END_PACKET, // of a split packet
    WEFT_YIELD_END_REGION, // while lanes are suspended
    WEFT_YIELD_GROUP_POLL, // the whole group polls, in a loop with a barrier; `detail` is a WeftPolling
} WeftYieldReason;

enum {
    WEFT_POLL_WRITES = 1 << 8,        // the loop changes what it polls
    WEFT_POLL_WAS_LEFT = 1 << 9,      // some lanes that began the loop with these are out of it
    WEFT_POLL_BEYOND_GROUP = 1 << 10, // it polls more than local memory
};

// Splitting a packet makes the rest of its region run twice, so a busy loop first yields after this many rounds.
enum { WEFT_MOST_PATIENCE = 4096 };

enum { WEFT_LANE_TYPE_SHIFT = 8 };
#define WEFT_LANE_CALL_DETAIL(kind, type) ((kind) | (type) << WEFT_LANE_TYPE_SHIFT)

// WeftWorker.scheduler points to this while code with WEFT_CODE_MAY_WAIT runs.
struct WeftScheduler {
    // Suspends `lanes` of the current packet. Like fork(), it may return more than once, each time with the caller's
    // registers and stack frame as they were, and gives the lanes that are to go on from there. The caller must be
    // the group function itself, whose frame ends at `frame_end`.
    uint64_t (*yield)(WeftScheduler *scheduler, void *frame_end, WeftYieldReason reason, uint32_t detail,
                      uint64_t lanes, WeftPlace place);
    uint64_t patience;        // the rounds that a busy loop may run before it next yields
    uint32_t is_split;        // whether lanes of the current packet have been suspended
    uint32_t has_other_lanes; // whether some still are, so that lane primitives must meet them
    uint32_t has_suspended;   // whether any are in the tile
    // For each lane, the bits of a lane primitive's value and its other two arguments. Results replace the values.
    uint64_t values[WEFT_MAX_WIDTH];
    uint32_t firsts[WEFT_MAX_WIDTH], seconds[WEFT_MAX_WIDTH];
};
