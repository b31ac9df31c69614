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
#include "device/waiting/convergence.h"

#include <sched.h>
#include <sys/param.h>

enum {
    SPIN_NANOSECONDS = 50000, // before a stuck thread offers its core to others
    // Between calls for more threads than there are cores. A loop that is merely long may well be doing useful work.
    STUCK_DELAY_NANOSECONDS = 1000000,
    LONG_DELAY_NANOSECONDS = 250000000,
    // For which lock step holds, unless a lock seems to depend on breaking it.
    LOCK_STEP_NANOSECONDS = 1000000000,
};

// True if all threads are stuck. Requires the lock.
static bool count_stuck(StallWatch *watch, Sweep sweep, bool has_progressed) {
    Stall *stall = watch->stall;
    RangeStatus range = pool_range_status();
    bool range_moved = range.threads != stall->range.threads || range.taken != stall->range.taken;
    bool swept_in_epoch = watch->epoch == stall->epoch && !range_moved;
    if (has_progressed || range_moved) {
        stall->epoch++;
        stall->range = range;
        stall->stuck_threads = 0;
        stall->sweep = (Sweep){.polling = sweep.polling};
        stall->since = stall->next_call = 0;
    }
    watch->is_counted &= watch->epoch == stall->epoch;
    watch->epoch = stall->epoch;
    if (swept_in_epoch && !watch->is_counted) {
        watch->is_counted = true;
        stall->stuck_threads++;
        stall->sweep.polling = MIN(stall->sweep.polling, sweep.polling);
    }
    if (watch->is_counted) {
        if (sweep.release_rank > stall->sweep.release_rank) stall->top = watch;
        if (stall->top == watch) stall->sweep.release_rank = sweep.release_rank;
        stall->sweep.may_hold_lock |= sweep.may_hold_lock;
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
    stall->next_call =
        now + (stall->sweep.polling == WEFT_POLLING_LONG ? LONG_DELAY_NANOSECONDS : STUCK_DELAY_NANOSECONDS);
}

// Breaking lock step may change a result, so it is the last resort, unless it has been needed before. Requires the
// lock.
static bool must_break_lock_step(const StallWatch *watch, uint64_t now) {
    Stall *stall = watch->stall;
    if (!stall->since) stall->since = now;
    if (!stall->sweep.release_rank || stall->range.expects_threads) return false;
    return stall->has_broken_lock_step || stall->sweep.may_hold_lock ||
           (watch->held_since && now > MAX(stall->since, watch->held_since) + LOCK_STEP_NANOSECONDS);
}

// Work-items that went ahead may only wait in their turn, for a group that has no thread. Requires the lock.
static void note_break(Stall *stall, uint64_t now) {
    stall->has_broken_lock_step = true;
    if (releases_are_in_vain(stall->sweep.release_rank) && now >= stall->next_call_in_break) {
        pool_add_spare_thread();
        stall->next_call_in_break = now + LONG_DELAY_NANOSECONDS;
    }
    stall->range.threads = 0; // ends the epoch, so that no other thread releases any too
}

// True if this thread is the one to release work-items from lock step.
static bool wait_in_stall(StallWatch *watch, Sweep sweep) {
    Stall *stall = watch->stall;
    uint64_t now = clock_now();
    bool has_progressed = !watch->stuck_since, releases = false;
    if (has_progressed) watch->stuck_since = now;
    if (!sweep.release_rank || !watch->held_since) watch->held_since = sweep.release_rank ? now : 0;
    pthread_mutex_lock(&stall->lock);
    if (count_stuck(watch, sweep, has_progressed)) {
        if (must_break_lock_step(watch, now))
            releases = sweep.release_rank >= stall->sweep.release_rank;
        else
            call_for_thread(stall, now);
    }
    if (releases) note_break(stall, now);
    pthread_mutex_unlock(&stall->lock);
    if (!releases && sweep.polling == WEFT_POLLING_STUCK && now - watch->stuck_since > SPIN_NANOSECONDS) sched_yield();
    return releases;
}

// Asking the other threads is slow, above all on a busy machine. None of them can end a wait on local memory, and once
// a lock has needed lock step broken, its later holders will too.
static bool may_release_alone(const Stall *stall, Sweep sweep) {
    if (!sweep.release_rank || sweep.polling == WEFT_POLLING_BUSY) return false;
    if (sweep.is_within_group) return sweep.polling == WEFT_POLLING_STUCK || sweep.may_hold_lock;
    return stall->has_broken_lock_step && sweep.may_hold_lock && !releases_are_in_vain(sweep.release_rank);
}

bool stall_report(StallWatch *watch, Sweep sweep) {
    bool releases = may_release_alone(watch->stall, sweep);
    if (sweep.polling != WEFT_POLLING_BUSY && !releases && !(releases = wait_in_stall(watch, sweep))) return false;
    *watch = (StallWatch){.stall = watch->stall, .epoch = watch->stall->epoch};
    return releases;
}
