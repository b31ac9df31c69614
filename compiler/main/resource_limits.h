// What one request may take: WeftCL's limits, or the host's own where those are lower.
#pragma once

#include <sys/resource.h>

typedef struct Allowance {
    rlim_t seconds; // of processor time
    rlim_t memory, stack;
} Allowance;

// `memory` is what the driver allows.
Allowance allowance_within(rlim_t memory);

// Binds this process.
void allowance_impose(const Allowance *allowance);
