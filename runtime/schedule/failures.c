// A failure is reported to the first thread that waits for the command, and also to the thread that enqueued it.
// Otherwise, of two threads that share a queue, one could take the error and leave the other to think that its work
// ran.
#include "runtime/schedule/failures.h"

#include "device/threads/worker.h"
#include "runtime/object/error.h"
#include "runtime/schedule/event.h"
#include "support/allocate.h"

#include <sys/param.h>

// Unlike a pthread_t, it is never used again. It is zero for a pool's thread, which enqueues on behalf of callbacks.
static uint64_t this_thread(void) {
    static _Atomic uint64_t thread_count;
    static _Thread_local uint64_t number;
    if (!number && !current_worker()->is_own_thread) number = ++thread_count;
    return number;
}

static FailureTally *find_tally(FailureLog *log, uint64_t thread) {
    FailureTally *tally = &log->tallies;
    while (tally && tally->thread != thread) tally = tally->next;
    return tally;
}

// Without memory, the failure is still reported once.
static FailureTally *find_or_add_tally(FailureLog *log, uint64_t thread) {
    FailureTally *tally = find_tally(log, thread);
    if (tally) return tally;
    tally = allocate(sizeof *tally);
    if (!tally) return &log->tallies;
    *tally = (FailureTally){.next = log->tallies.next, .thread = thread};
    log->tallies.next = tally;
    return tally;
}

static void remove_empty_tallies(FailureLog *log) {
    for (FailureTally **link = &log->tallies.next, *tally; (tally = *link);) {
        if (tally->first) {
            link = &tally->next;
        } else {
            *link = tally->next;
            deallocate(tally);
        }
    }
}

static void add_failure(FailureLog *log, Command *command, cl_int status) {
    uint64_t sequence = command->sequence;
    FailureTally *tally = find_or_add_tally(log, command->failure.thread);
    command->failure.thread = tally->thread;
    command->failure.number = ++log->count;
    if (!tally->first)
        *tally = (FailureTally){tally->next, tally->thread, sequence, .first_number = command->failure.number};
    tally->first = MIN(tally->first, sequence);
    tally->first_unseen = tally->first_unseen ? MIN(tally->first_unseen, sequence) : sequence;
    tally->last = MAX(tally->last, sequence);
    tally->count++;
    if (!tally->run_error && !command->is_doomed) tally->run_error = status;
    if (!command->names_cancelled_event) log->last_unexpected = MAX(log->last_unexpected, sequence);
}

void failures_note_enqueue(Command *command) { command->failure.thread = this_thread(); }

void failures_note_end(Command *command, cl_int status) {
    FailureLog *log = &command->queue->failures;
    FailureNote *note = &command->failure;
    bool failed = status < CL_COMPLETE;
    if (failed) add_failure(log, command, status);
    if (command->type == CL_COMMAND_BARRIER && (command->awaits_all_earlier || failed))
        log->last_barrier = command->sequence;
    note->waited_through = command->awaits_all_earlier ? command->sequence : MIN(log->last_barrier, command->sequence);
    note->last_unexpected = MIN(log->last_unexpected, note->waited_through);
}

// A wait for the failed command itself. In an out-of-order queue that may cover no other command.
static void take_one(FailureLog *log, FailureNote *note) {
    FailureTally *tally = find_tally(log, note->thread);
    if (tally && tally->first && note->number >= tally->first_number && !--tally->count) tally->first = 0;
    note->number = 0;
}

// Returns whether the tally had a failure up to `sequence` that is news to this thread.
static bool take_from_tally(FailureTally *tally, uint64_t sequence) {
    bool is_own = !tally->thread || tally->thread == this_thread();
    uint64_t first = is_own ? tally->first : tally->first_unseen;
    if (!tally->first || !first || first > sequence) return false;
    uint64_t rest = tally->last > sequence ? sequence + 1 : 0;
    if (is_own) tally->first = rest;
    if (tally->first_unseen && tally->first_unseen <= sequence) tally->first_unseen = rest;
    return true;
}

// Takes the failures up to `sequence`, and that of `awaited` unless it is NULL. `sequence` is read under the lock.
static cl_int take(cl_command_queue queue, Command *awaited, const uint64_t *sequence) {
    FailureLog *log = &queue->failures;
    if (!log->count) return CL_SUCCESS;
    bool has_news = false;
    cl_int run_error = CL_SUCCESS;
    object_lock(queue);
    if (awaited) take_one(log, &awaited->failure);
    for (FailureTally *tally = &log->tallies; tally; tally = tally->next) {
        if (!take_from_tally(tally, *sequence)) continue;
        has_news = true;
        if (!run_error) run_error = tally->run_error;
    }
    remove_empty_tallies(log);
    object_unlock(queue);
    if (!has_news || (awaited && event_status(awaited) < CL_COMPLETE)) return CL_SUCCESS;
    if (run_error) return run_error; // that command has given its reason already
    return FAIL(queue, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                "an earlier command of the queue did not run, since what it waited for failed");
}

cl_int failures_take_after_finish(cl_command_queue queue, uint64_t last_sequence) {
    return take(queue, NULL, &last_sequence);
}

cl_int failures_take_after_blocking(Command *command) {
    return take(command->queue, command, &command->failure.waited_through);
}

// clWaitForEvents is specified to succeed if its events are complete. So it fails for the sake of other commands only
// if the application did not cancel them itself, and thus cannot know that they are lost.
cl_int failures_take_after_event_wait(cl_event event) {
    if (!event->queue) return CL_SUCCESS;
    if (event_status(event) < CL_COMPLETE) return failures_take_after_blocking(event);
    return take(event->queue, event, &event->failure.last_unexpected);
}

void failures_free(FailureLog *log) {
    for (FailureTally *tally = &log->tallies; tally; tally = tally->next) tally->first = 0;
    remove_empty_tallies(log);
}
