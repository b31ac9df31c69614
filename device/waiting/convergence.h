// Decides when work-items that wait at a lane primitive, or at an access in lock step, may go on together.
#pragma once

#include "contracts/yield_abi.h"

#include <stdbool.h>

typedef struct LanePosition {
    WeftItemState state;
    WeftProgramPoint point; // if it polls, or awaits its sub-group or warp
} LanePosition;

typedef struct LaneRecord {
    LanePosition now;
    LanePosition last_stop;         // where it last ended a turn other than by polling
    bool has_met, met_in_last_turn; // others, as it was meant to; such a lane is not being held up
    // Since its whole warp last met: a bit for each point at which it went ahead, and how often it did so there again.
    uint64_t released_places, repeated_releases;
} LaneRecord;

// These take the lanes of one packet, none of which is ready to run. A set of lanes has a bit for each.

// The lanes that may go on now, all from one point. None if each that waits has another in its sub-group or warp that
// may yet join it.
uint64_t converged_lanes(LaneRecord *lanes, unsigned count, unsigned sub_group_size);

// Called at the end of the packet's turn. True if a lane has stopped somewhere new, which is a sign of progress.
bool note_arrivals(LaneRecord *lanes, unsigned count);

// If lock step must be broken, the lanes at the earliest point go ahead: they are the likeliest to have just taken a
// lock. Lanes that keep coming back to the same places give way to others, so that none is passed over for ever. Gives
// the best lanes to release, if their rank is above `*rank`, which then becomes theirs. Ranks are above zero.
uint64_t choose_lanes_to_release(const LaneRecord *lanes, unsigned count, uint64_t *rank);
void note_release(LaneRecord *lanes, uint64_t released);
// Whether the lanes of that rank have gone ahead very often without getting anywhere.
bool releases_are_in_vain(uint64_t rank);
