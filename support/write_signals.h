// A write to a broken pipe or past the file size limit raises a signal that ends the process. Behind a shield, this
// thread's writes only fail.
#pragma once

#include <signal.h>
#include <stdbool.h>

typedef struct BlockedSignals {
    bool is_blocked;
    sigset_t mask, pending; // as they were before
} BlockedSignals;

void block_write_signals(BlockedSignals *saved);
// Accepts a shield that was never raised.
void restore_write_signals(BlockedSignals *saved);
