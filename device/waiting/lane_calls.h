// The lane primitives of builtins/primitives.h, for lanes that do not run together: those of the plain executor, and
// those of a packet that has been split.
#pragma once

#include "contracts/yield_abi.h"

// One lane's call.
typedef struct Exchange {
    WeftExchangeKind kind;
    WeftLaneType type;
    uint32_t first, second; // the source lane, or the operation and the cluster
    uint64_t value;
} Exchange;

// Replaces each call's value by its result. Idle lanes are null, and the others all call the same primitive.
void exchange_among(Exchange *const *lanes, unsigned width);
