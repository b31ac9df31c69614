// Notices when every thread of a launch is only waiting, and gets the launch going again.
#pragma once

#include "contracts/yield_abi.h"
#include "device/threads/pool.h"

#include <pthread.h>
#include <stdatomic.h>

// One for each launch.
typedef struct Stall {
    pthread_mutex_t lock;
    _Atomic uint64_t epoch; // changes whenever a thread may have written what another waits for
    RangeStatus range;      // as it was when the epoch began
    unsigned stuck_threads; // in this epoch
    WeftPolling polling;    // the least of those threads'
    uint64_t release_rank;  // the highest of theirs
    uint64_t next_call;     // the time at which to call for another thread, or zero if none has been called
} Stall;

#define STALL_INITIALIZER {.lock = PTHREAD_MUTEX_INITIALIZER}

// One thread's part in it. Starts as zeros, but for the first field.
typedef struct StallWatch {
    Stall *stall;
    uint64_t epoch;       // at its last report
    uint64_t stuck_since; // the time, or zero if it has made progress since its last report
    bool is_counted;
} StallWatch;

// Called after each sweep, in which every work-item of the thread's tile had a turn. `polling` is the least that any
// of them reported, and WEFT_POLLING_BUSY if one did anything but poll. If some only wait to stay in lock step with
// others that poll, `release_rank` is theirs (see convergence.h), and otherwise zero. True if those must now go ahead,
// since nothing else can end the wait.
bool stall_report(StallWatch *watch, WeftPolling polling, uint64_t release_rank);
