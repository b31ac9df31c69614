// A launch is stalled when all of its threads poll in vain. One that the system has merely put aside does not count,
// so load on the machine cannot cause a stall. A stall has two cures:
//
// - Work-items that keep in lock step with polling ones may hold the lock that those poll. They go ahead.
// - The write that is awaited may belong to a group or a command that has no thread yet. The pool finds it one.
//
// A thread counts as stuck once it has swept its work-items in vain within one epoch. Each thread that has made
// progress starts a new epoch before it is counted, so by then every thread has had the chance to see every write.
#include "device/waiting/stall.h"

#include "device/threads/thread.h"

#include <sched.h>
#include <sys/param.h>

enum {
    SPIN_NANOSECONDS = 50000, // before a stuck thread offers its core to others
    // Between calls for more threads than there are cores. A loop that is merely long may well be doing useful work.
    STUCK_DELAY_NANOSECONDS = 1000000,
    LONG_DELAY_NANOSECONDS = 250000000,
};

// True if all threads are stuck. Requires the lock.
static bool count_stuck(StallWatch *watch, WeftPolling polling, uint64_t release_rank, bool has_progressed) {
    Stall *stall = watch->stall;
    RangeStatus range = pool_range_status();
    bool range_moved = range.threads != stall->range.threads || range.taken != stall->range.taken;
    bool swept_in_epoch = watch->epoch == stall->epoch && !range_moved;
    if (has_progressed || range_moved) {
        stall->epoch++;
        stall->range = range;
        stall->stuck_threads = 0;
        stall->polling = polling;
        stall->release_rank = stall->next_call = 0;
    }
    watch->is_counted &= watch->epoch == stall->epoch;
    watch->epoch = stall->epoch;
    if (swept_in_epoch && !watch->is_counted) {
        watch->is_counted = true;
        stall->stuck_threads++;
        stall->polling = MIN(stall->polling, polling);
        stall->release_rank = MAX(stall->release_rank, release_rank);
    }
    return stall->stuck_threads == range.threads;
}

// The first call takes only a core that is free. Requires the lock.
static void call_for_thread(Stall *stall, uint64_t now) {
    if (now < stall->next_call) return;
    if (stall->next_call)
        pool_add_spare_thread();
    else
        pool_widen_range(1);
    stall->next_call = now + (stall->polling == WEFT_POLLING_LONG ? LONG_DELAY_NANOSECONDS : STUCK_DELAY_NANOSECONDS);
}

// True if this thread is the one to release work-items from lock step.
static bool wait_in_stall(StallWatch *watch, WeftPolling polling, uint64_t release_rank) {
    Stall *stall = watch->stall;
    uint64_t now = clock_now();
    bool has_progressed = !watch->stuck_since, releases = false;
    if (has_progressed) watch->stuck_since = now;
    pthread_mutex_lock(&stall->lock);
    if (count_stuck(watch, polling, release_rank, has_progressed)) {
        if (!stall->release_rank || stall->range.expects_threads)
            call_for_thread(stall, now);
        else
            releases = release_rank >= stall->release_rank;
    }
    if (releases) stall->range.threads = 0; // ends the epoch, so that no other thread releases any too
    pthread_mutex_unlock(&stall->lock);
    if (!releases && now - watch->stuck_since > SPIN_NANOSECONDS) sched_yield();
    return releases;
}

bool stall_report(StallWatch *watch, WeftPolling polling, uint64_t release_rank) {
    // No other thread can end a wait on local memory.
    bool releases = polling == WEFT_POLLING_STUCK_IN_GROUP && release_rank;
    if (polling != WEFT_POLLING_BUSY && !releases && !(releases = wait_in_stall(watch, polling, release_rank)))
        return false;
    *watch = (StallWatch){.stall = watch->stall, .epoch = watch->stall->epoch};
    return releases;
}
