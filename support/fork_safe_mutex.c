// The lock's value names its holder's process. No fork handler could wait for a holder that takes seconds.
#include "support/fork_safe_mutex.h"

#include "support/futex.h"

#include <unistd.h>

void fork_safe_lock(ForkSafeMutex *mutex) {
    int process = getpid();
    while (atomic_exchange(mutex, process) == process) sleep_while_equal(mutex, process, 0);
}

void fork_safe_unlock(ForkSafeMutex *mutex) {
    atomic_store(mutex, 0);
    wake_sleepers(mutex, 1);
}
