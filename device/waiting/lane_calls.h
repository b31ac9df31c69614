// Computes the lane primitives of builtins/primitives.h (ballot, shuffle, reduce and scan) in the driver. That is
// needed when a sub-group's work-items are not in one vector: on the plain executor, and in a packet that has been
// split.
#pragma once

#include "contracts/yield_abi.h"

// One lane's call.
typedef struct LaneCall {
    WeftLaneCallKind kind;
    WeftLaneType type;
    uint32_t first, second; // the source lane, or the operation and the cluster
    uint64_t value;
} LaneCall;

// Replaces each call's value by its result. Idle lanes are null, and the others all call the same primitive.
void evaluate_lane_calls(LaneCall *const *lanes, unsigned width);
