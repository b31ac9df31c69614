// Detects that a launch has stalled, because all its running work-items only wait, and gets it going again. Each
// thread's scheduler reports here after every sweep, in which it gave each of its waiting work-items a time slice.
#pragma once

#include "contracts/yield_abi.h"
#include "device/threads/pool.h"

#include <pthread.h>
#include <stdatomic.h>

// The outcome of one sweep.
typedef struct Sweep {
    WeftPolling polling;  // the least that any reported, and WEFT_POLLING_BUSY if one did anything but poll
    bool is_within_group; // they poll only local memory
    // The highest rank (see convergence.h) among work-items that wait only to stay in lock step with polling ones, or
    // zero if there are none.
    uint64_t release_rank;
    bool may_hold_lock; // some of those have left a loop that looks like a lock, in which the others still poll
} Sweep;

// The state that the threads of one launch share.
typedef struct Stall {
    pthread_mutex_t lock;
    _Atomic uint64_t epoch;                 // changes whenever a thread may have written what another waits for
    RangeStatus range;                      // as it was when the epoch began
    unsigned stuck_threads;                 // in this epoch
    Sweep sweep;                            // the sweeps of those threads, combined
    const struct StallReporter *top_ranked; // the thread that reported its release rank
    uint64_t since;                         // the time at which all were stuck, or zero
    uint64_t next_request;                  // when to ask for another thread, or zero before the first request
    // A bit for each program point at which lock step has been broken because all threads were stuck.
    _Atomic uint64_t broken_points;
    // One more than the point of a loop that ran long while it held up a warp, or zero.
    _Atomic WeftProgramPoint known_lock;
    uint64_t next_request_in_break; // as next_request, but it outlasts the epoch
} Stall;

#define STALL_INITIALIZER {.lock = PTHREAD_MUTEX_INITIALIZER}

// One thread's own state. It starts as zeros, except for `stall`.
typedef struct StallReporter {
    Stall *stall;
    uint64_t epoch;       // at its last report
    uint64_t stuck_since; // the time, or zero if it has made progress since its last report
    uint64_t held_since;  // the time from which all its sweeps have had a release rank, or zero
    bool is_counted;
} StallReporter;

// Called after each sweep. True if the work-items with its release rank must now go ahead of their warp.
bool stall_report(StallReporter *reporter, Sweep sweep);
