// Adds failed commands to a queue's log, and takes them out as they are reported.
//
// A failure is reported to the first thread that waits for the command, and also to the thread that enqueued it.
// Otherwise, of two threads that share a queue, one could take the error and leave the other to think that its work
// ran.
#include "runtime/schedule/failure_log.h"

#include "support/allocate.h"

#include <sys/param.h>

static ThreadFailures *find_record(FailureLog *log, uint64_t thread) {
    ThreadFailures *record = &log->by_thread;
    while (record && record->thread != thread) record = record->next;
    return record;
}

// Without memory, the failure goes into the shared record, and is still reported once.
static ThreadFailures *find_or_add_record(FailureLog *log, uint64_t thread) {
    ThreadFailures *record = find_record(log, thread);
    if (record) return record;
    record = allocate(sizeof *record);
    if (!record) return &log->by_thread;
    *record = (ThreadFailures){.next = log->by_thread.next, .thread = thread};
    log->by_thread.next = record;
    return record;
}

static void remove_empty_records(FailureLog *log) {
    for (ThreadFailures **link = &log->by_thread.next, *record; (record = *link);) {
        if (record->first) {
            link = &record->next;
        } else {
            *link = record->next;
            deallocate(record);
        }
    }
}

void failure_log_add(FailureLog *log, FailureNote *note, uint64_t sequence, cl_int run_error) {
    ThreadFailures *record = find_or_add_record(log, note->thread);
    note->thread = record->thread;
    note->number = ++log->count;
    if (!record->first)
        *record = (ThreadFailures){record->next, record->thread, sequence, .first_number = note->number};
    record->first = MIN(record->first, sequence);
    record->first_unseen = record->first_unseen ? MIN(record->first_unseen, sequence) : sequence;
    record->last = MAX(record->last, sequence);
    record->count++;
    if (!record->run_error) record->run_error = run_error;
}

void failure_log_take_one(FailureLog *log, FailureNote *note) {
    ThreadFailures *record = find_record(log, note->thread);
    if (record && record->first && note->number >= record->first_number && !--record->count) record->first = 0;
    note->number = 0;
}

// Returns whether the record had a failure up to `sequence` that is yet to be reported to `thread`.
static bool take_from_record(ThreadFailures *record, uint64_t thread, uint64_t sequence) {
    bool is_own = !record->thread || record->thread == thread;
    uint64_t first = is_own ? record->first : record->first_unseen;
    if (!record->first || !first || first > sequence) return false;
    uint64_t rest = record->last > sequence ? sequence + 1 : 0;
    if (is_own) record->first = rest;
    if (record->first_unseen && record->first_unseen <= sequence) record->first_unseen = rest;
    return true;
}

bool failure_log_take(FailureLog *log, uint64_t thread, uint64_t sequence, cl_int *run_error) {
    bool has_unreported = false;
    for (ThreadFailures *record = &log->by_thread; record; record = record->next) {
        if (!take_from_record(record, thread, sequence)) continue;
        has_unreported = true;
        if (!*run_error) *run_error = record->run_error;
    }
    remove_empty_records(log);
    return has_unreported;
}

void failure_log_free(FailureLog *log) {
    for (ThreadFailures *record = &log->by_thread; record; record = record->next) record->first = 0;
    remove_empty_records(log);
}
