// Runs a kernel's native code over a grid, on a pool's threads.
#pragma once

#include "contracts/kernel_abi.h"
#include "device/check/check.h"
#include "device/threads/pool.h"

#include <stdatomic.h>

// A kernel's loaded code, and what running it has taught us.
typedef struct NativeCode {
    const WeftCode *code;
    bool is_debugged;
    uint32_t safeguards;            // WeftSafeguard
    const atomic_int *must_stop;    // its context's
    _Atomic float item_nanoseconds; // in the latest launch that was timed, or zero
} NativeCode;

// The caller sets the grid's dimensions, offset, size and group size, and its arguments and variables.
typedef struct Launch {
    WeftLaunch grid;
    NativeCode *native;
    uint64_t local_size;
    const CheckedLaunch *checked; // if the code is for check mode
} Launch;

// The most private memory that one work-item may have.
uint64_t launch_private_limit(void);
// The most work-items in a group whose items need this much private memory each. Zero if even one is too many.
uint64_t launch_group_limit(uint64_t private_size);

// Only a command's `run` may call it. False if a worker found no local or private memory, so that work is undone.
bool launch_run(Launch *launch, Pool *pool);
