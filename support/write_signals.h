// Keeps the driver's writes from ending the host program. A write to a broken pipe raises SIGPIPE, and one past the
// file size limit SIGXFSZ. Between the two calls below, such a write by this thread only fails.
#pragma once

#include <signal.h>
#include <stdbool.h>

typedef struct BlockedSignals {
    bool is_blocked;
    sigset_t mask, pending; // as they were before
} BlockedSignals;

void block_write_signals(BlockedSignals *saved);
// Does nothing if the signals were not blocked.
void restore_write_signals(BlockedSignals *saved);
