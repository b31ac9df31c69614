// The lane primitives of builtins/primitives.h, for lanes that do not run together: those of the plain executor, and
// those of a packet that has been split.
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
