// Notices when every thread of a launch is only waiting, and gets the launch going again.
#pragma once

#include "contracts/yield_abi.h"
#include "device/threads/pool.h"

#include <pthread.h>
#include <stdatomic.h>

// What came of giving every work-item of a thread's tile a turn.
typedef struct Sweep {
    WeftPolling polling;  // the least that any reported, and WEFT_POLLING_BUSY if one did anything but poll
    bool is_within_group; // they poll only local memory
    // If some only wait to stay in lock step with others that poll: their rank (see convergence.h), or else zero.
    uint64_t release_rank;
    bool may_hold_lock; // some of those have come through what seems a lock's loop, in which the others poll
} Sweep;

// One for each launch.
typedef struct Stall {
    pthread_mutex_t lock;
    _Atomic uint64_t epoch;       // changes whenever a thread may have written what another waits for
    RangeStatus range;            // as it was when the epoch began
    unsigned stuck_threads;       // in this epoch
    Sweep sweep;                  // theirs, combined
    const struct StallWatch *top; // whose release rank that is
    uint64_t since;               // the time at which all were stuck, or zero
    uint64_t next_call;           // the time at which to call for another thread, or zero if none has been called
    atomic_bool has_broken_lock_step;
    _Atomic WeftProgramPoint
        known_lock;              // one more than the point of a loop that ran long while it held up a warp, or zero
    uint64_t next_call_in_break; // as next_call, but it outlasts the epoch
} Stall;

#define STALL_INITIALIZER {.lock = PTHREAD_MUTEX_INITIALIZER}

// One thread's part in it. Starts as zeros, but for the first field.
typedef struct StallWatch {
    Stall *stall;
    uint64_t epoch;       // at its last report
    uint64_t stuck_since; // the time, or zero if it has made progress since its last report
    uint64_t held_since;  // the time from which all its sweeps have had a release rank, or zero
    bool is_counted;
} StallWatch;

// Called after each sweep. True if the work-items with its release rank must now go ahead of their warp.
bool stall_report(StallWatch *watch, Sweep sweep);
