// HEAD
#include "runtime/schedule/failure_log.h"

#include "support/allocate.h"

#include <sys/param.h>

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

void failure_log_add(FailureLog *log, FailureNote *note, uint64_t sequence, cl_int run_error) {
    FailureTally *tally = find_or_add_tally(log, note->thread);
    note->thread = tally->thread;
    note->number = ++log->count;
    if (!tally->first) *tally = (FailureTally){tally->next, tally->thread, sequence, .first_number = note->number};
    tally->first = MIN(tally->first, sequence);
    tally->first_unseen = tally->first_unseen ? MIN(tally->first_unseen, sequence) : sequence;
    tally->last = MAX(tally->last, sequence);
    tally->count++;
    if (!tally->run_error) tally->run_error = run_error;
}

void failure_log_take_one(FailureLog *log, FailureNote *note) {
    FailureTally *tally = find_tally(log, note->thread);
    if (tally && tally->first && note->number >= tally->first_number && !--tally->count) tally->first = 0;
    note->number = 0;
}

// Returns whether the tally had a failure up to `sequence` that is news to this thread.
static bool take_from_tally(FailureTally *tally, uint64_t thread, uint64_t sequence) {
    bool is_own = !tally->thread || tally->thread == thread;
    uint64_t first = is_own ? tally->first : tally->first_unseen;
    if (!tally->first || !first || first > sequence) return false;
    uint64_t rest = tally->last > sequence ? sequence + 1 : 0;
    if (is_own) tally->first = rest;
    if (tally->first_unseen && tally->first_unseen <= sequence) tally->first_unseen = rest;
    return true;
}

bool failure_log_take(FailureLog *log, uint64_t thread, uint64_t sequence, cl_int *run_error) {
    bool has_news = false;
    for (FailureTally *tally = &log->tallies; tally; tally = tally->next) {
        if (!take_from_tally(tally, thread, sequence)) continue;
        has_news = true;
        if (!*run_error) *run_error = tally->run_error;
    }
    remove_empty_tallies(log);
    return has_news;
}

void failure_log_free(FailureLog *log) {
    for (FailureTally *tally = &log->tallies; tally; tally = tally->next) tally->first = 0;
    remove_empty_tallies(log);
}
