// The lock's value names its holder's process. No fork handler could wait for a holder that takes seconds.
#include "support/fork_safe_mutex.h"

#include "support/futex.h"

#include <unistd.h>

void fork_safe_lock(ForkSafeMutex *turn) {
    int process = getpid();
    while (atomic_exchange(turn, process) == process) sleep_while_equal(turn, process, 0);
}

void fork_safe_unlock(ForkSafeMutex *turn) {
    atomic_store(turn, 0);
    wake_sleepers(turn, 1);
}
