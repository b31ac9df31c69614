// Sleeps and wakes threads with Linux's futex system call, for which the C library has no wrapper.
#include "support/futex.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { SECOND = 1000000000 };

bool sleep_while_equal(atomic_int *word, int value, uint64_t nanoseconds) {
    struct timespec limit = {(time_t)(nanoseconds / SECOND), (long)(nanoseconds % SECOND)};
    return syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, nanoseconds ? &limit : NULL) < 0 && errno == ETIMEDOUT;
}

void wake_sleepers(atomic_int *word, int count) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, count); }
