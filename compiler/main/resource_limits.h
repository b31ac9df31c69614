// The limits on the processor time, memory and stack of one compilation. They are WeftCL's own, unless the host
// program's are lower.
#pragma once

#include <sys/resource.h>

typedef struct ResourceLimits {
    rlim_t seconds; // of processor time
    rlim_t memory, stack;
} ResourceLimits;

// `memory` is the number of bytes that the driver allows.
ResourceLimits resource_limits_choose(rlim_t memory);

// Applies the limits to this process.
void resource_limits_apply(const ResourceLimits *limits);
