// A failure is reported to the first thread that waits for the command, and also to the thread that enqueued it.
// Otherwise, of two threads that share a queue, one could take the error and leave the other to think that its work
// ran.
#include "runtime/schedule/failures.h"

#include "device/threads/worker.h"
#include "runtime/object/error.h"

#include <sys/param.h>

// Unlike a pthread_t, it is never used again. It is zero for a pool's thread, which enqueues on behalf of callbacks.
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

// clWaitForEvents is specified to succeed if its events are complete. So it fails for the sake of other commands only
// if the application did not cancel them itself, and thus cannot know that they are lost.
cl_int failures_take_after_event_wait(cl_event event) {
    if (!event->queue) return CL_SUCCESS;
    if (event_status(event) < CL_COMPLETE) return failures_take_after_blocking(event);
    return take(event->queue, event, &event->failure.last_unexpected);
}
