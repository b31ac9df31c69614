// A queue's record of the failed commands that the host program has not yet been told about. A command may have no
// event, so its failure must be remembered until some call that waits for it has returned an error.
//
// Commands are named by their sequence numbers in the queue, which start at 1. For each thread that enqueued a failed
// command, the log keeps only the range of those numbers, so it does not grow in a program that never waits.
#pragma once

#include "runtime/object/opencl.h"

// The failures among the commands that one thread enqueued.
typedef struct ThreadFailures {
    struct ThreadFailures *next;
    uint64_t thread;       // zero if any thread may take the report
    uint64_t first;        // the earliest that this thread has not been told about; zero if the record is empty
    uint64_t first_unseen; // the earliest that no thread has been told about, or zero
    uint64_t last;
    uint64_t first_number; // the FailureNote.number of the failure that began the record
    size_t count;          // an upper bound on the failures left to report
    cl_int run_error;      // the status of the first that failed while running; zero if none of them ran
} ThreadFailures;

// It is guarded by the queue's lock, but `count` may be read without it.
typedef struct FailureLog {
    _Atomic uint64_t count;   // of all failures so far
    ThreadFailures by_thread; // the list starts with the one for no particular thread
    uint64_t last_barrier;    // the latest ended barrier that waited for all earlier commands, or failed
    uint64_t last_unexpected; // the latest failed command that did not itself wait for a cancelled user event
} FailureLog;

// What each command keeps for the log. All but `thread` is set when the command ends, under its queue's lock.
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
