// Decides when work-items that wait at a sub-group function, or at an access that their warp makes in lock step, may go
// on. It also chooses which lanes go ahead when keeping lock step would deadlock. The fast path's packet scheduler and
// the plain executor share these rules.
#pragma once

#include "contracts/yield_abi.h"

#include <stdbool.h>

typedef struct LanePosition {
    WeftItemState state;
    WeftProgramPoint point; // if it polls, or awaits its sub-group or warp
} LanePosition;

typedef struct LaneRecord {
    LanePosition now;
    LanePosition last_stop;                      // where it last ended a time slice other than by polling
    bool has_converged, converged_in_last_slice; // with its sub-group or warp, so it is not being held up
    // Since its whole warp last converged: a bit for each point at which it was released from lock step, and the number
    // of times that it was released at such a point again.
    uint64_t released_points, repeated_releases;
} LaneRecord;

// These take the lanes of one packet, none of which is ready to run. A set of lanes has a bit for each.

// Gives the lanes that may go on now, which are all at one point. Gives none if every waiting lane has another in its
// sub-group or warp that may still arrive.
uint64_t converged_lanes(LaneRecord *lanes, unsigned count, unsigned sub_group_size);

// Called at the end of the packet's time slice. True if a lane has stopped somewhere new, which is a sign of progress.
bool record_progress(LaneRecord *lanes, unsigned count);

// Ranks the lanes that wait for their warp, in case lock step must be broken. Those at the earliest point rank highest,
// since they are the likeliest to have just taken a lock. Lanes that keep being released at the same points sink, so
// that no other starves. Ranks are above zero.
//
// If the best lanes rank above `*rank`, it gives them and stores their rank there. Otherwise it gives none.
uint64_t choose_lanes_to_release(const LaneRecord *lanes, unsigned count, uint64_t *rank);
void note_release(LaneRecord *lanes, uint64_t released);
// Whether the lanes of that rank have been released very often at the same points, so that releasing them seems not to
// help.
bool releases_make_no_progress(uint64_t rank);
// One bit that stands for the program point at which the lanes of that rank wait.
uint64_t point_bit_of_rank(uint64_t rank);
