// Decides which failed commands a wait must report. When a command ends, it notes how far back in its queue a wait for
// it reaches: to itself in an in-order queue, and otherwise to the last barrier. A wait then takes the failures up to
// that point from the queue's log.
#include "runtime/schedule/failures.h"

#include "device/threads/worker.h"
#include "runtime/object/error.h"

#include <sys/param.h>

// A number for this thread which, unlike a pthread_t, is never reused. It is zero for a pool's thread: that enqueues
// only from callbacks, so any thread may be told of its failures.
static uint64_t this_thread(void) {
    static _Atomic uint64_t thread_count;
    static _Thread_local uint64_t number;
    if (!number && !current_worker()->is_pool_thread) number = ++thread_count;
    return number;
}

void failures_note_enqueue(Command *command) { command->failure.thread = this_thread(); }

void failures_note_end(Command *command, cl_int status) {
    FailureLog *log = &command->queue->failures;
    FailureNote *note = &command->failure;
    bool failed = status < CL_COMPLETE;
    if (failed) failure_log_add(log, note, command->sequence, command->has_failed_dependency ? CL_SUCCESS : status);
    if (failed && !command->waits_for_cancelled_event)
        log->last_unexpected = MAX(log->last_unexpected, command->sequence);
    if (command->type == CL_COMMAND_BARRIER && (command->awaits_all_earlier || failed))
        log->last_barrier = command->sequence;
    note->waited_through = command->awaits_all_earlier ? command->sequence : MIN(log->last_barrier, command->sequence);
    note->last_unexpected = MIN(log->last_unexpected, note->waited_through);
}

// Takes the failures up to `sequence`, and that of `awaited` unless it is NULL. `sequence` is read under the lock.
static cl_int take(cl_command_queue queue, Command *awaited, const uint64_t *sequence) {
    FailureLog *log = &queue->failures;
    if (!log->count) return CL_SUCCESS;
    cl_int run_error = CL_SUCCESS;
    object_lock(queue);
    if (awaited) failure_log_take_one(log, &awaited->failure);
    bool has_unreported = failure_log_take(log, this_thread(), *sequence, &run_error);
    object_unlock(queue);
    if (!has_unreported || (awaited && event_status(awaited) < CL_COMPLETE)) return CL_SUCCESS;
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

// clWaitForEvents is specified to succeed if its events are complete. So it reports the failure of an earlier command
// only if the host program did not cancel that command directly, and so cannot know that it was lost.
cl_int failures_take_after_event_wait(cl_event event) {
    if (!event->queue) return CL_SUCCESS;
    if (event_status(event) < CL_COMPLETE) return failures_take_after_blocking(event);
    return take(event->queue, event, &event->failure.last_unexpected);
}
