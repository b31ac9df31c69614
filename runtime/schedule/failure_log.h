// HEAD
#pragma once

#include "runtime/object/opencl.h"

// The failures among the commands that one thread enqueued. Commands are named by their sequence numbers, which start
// at 1. Only the bounds are kept, so an application that never waits does not make this grow.
typedef struct ThreadFailures {
    struct ThreadFailures *next;
    uint64_t thread;       // zero if any thread may take the report
    uint64_t first;        // the earliest that this thread has not been told about; zero if the tally is empty
    uint64_t first_unseen; // the earliest that no thread has been told about, or zero
    uint64_t last;
    uint64_t first_number; // the FailureNote.number of the failure that began the tally
    size_t count;          // at least as many as are left
    cl_int run_error;      // of the first that failed while it ran; zero if none of them ran
} ThreadFailures;

// A queue's part. It is guarded by the queue's lock, but `count` may be read without it.
typedef struct FailureLog {
    _Atomic uint64_t count;   // of all failures so far
    ThreadFailures by_thread; // the list starts with the one for no particular thread
    uint64_t last_barrier;    // the latest ended barrier that waited for all earlier commands, or failed
    uint64_t last_unexpected; // the latest failed command that did not itself wait for a cancelled user event
} FailureLog;

// A command's part. All but `thread` is set when the command ends, under its queue's lock.
typedef struct FailureNote {
    uint64_t thread;          // that enqueued it
    uint64_t number;          // its place among the queue's failures; zero if it succeeded or has been reported
    uint64_t waited_through;  // whoever waits for it also waits for the commands up to this one
    uint64_t last_unexpected; // FailureLog.last_unexpected, but no later than `waited_through`
} FailureNote;

// `run_error` is the command's status if it failed while running, and zero if it never ran.
void failure_log_add(FailureLog *log, FailureNote *note, uint64_t sequence, cl_int run_error);
// Marks one command's own failure as reported. In an out-of-order queue, a wait for it may cover no other command.
void failure_log_take_one(FailureLog *log, FailureNote *note);
// Marks the failures up to `sequence` as reported to `thread`, and returns whether there were any left to report. If
// one of those commands failed while running, `run_error`, which starts as zero, receives its status.
bool failure_log_take(FailureLog *log, uint64_t thread, uint64_t sequence, cl_int *run_error);
void failure_log_free(FailureLog *log);
