// Blocks SIGPIPE and SIGXFSZ around a write. Before unblocking them it consumes any that the write raised, and leaves
// those that were pending already.
#include "support/write_signals.h"

#include "support/allocate.h"

#include <time.h>

static const int write_signals[] = {SIGPIPE, SIGXFSZ};

static sigset_t write_signals_except(const sigset_t *exempt) {
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(write_signals); i++)
        if (!exempt || !sigismember(exempt, write_signals[i])) sigaddset(&signals, write_signals[i]);
    return signals;
}

void block_write_signals(BlockedSignals *saved) {
    sigset_t signals = write_signals_except(NULL);
    pthread_sigmask(SIG_BLOCK, &signals, &saved->mask);
    sigpending(&saved->pending);
    saved->is_blocked = true;
}

void restore_write_signals(BlockedSignals *saved) {
    if (!saved->is_blocked) return;
    sigset_t ours = write_signals_except(&saved->pending);
    while (sigtimedwait(&ours, NULL, &(struct timespec){0}) > 0) {
    }
    pthread_sigmask(SIG_SETMASK, &saved->mask, NULL);
    saved->is_blocked = false;
}
