// Starts the driver's threads through pthreads, with the host program's signals blocked. It also reads the monotonic
// clock, and times the short spin that comes before a sleep.
#include "device/threads/thread.h"

#include "device/arch/cpu.h"
#include "device/machine/limits.h"
#include "support/allocate.h"

#include <pthread.h>
#include <signal.h>
#include <time.h>

enum { SECOND = 1000000000, SPIN_NANOSECONDS = 50000, SPINS_BETWEEN_CLOCK_READS = 32 };

bool thread_start(void *(*function)(void *), void *data) {
    // Signals for faults stay unblocked. A blocked one would kill the process without reaching the host's handler.
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++) sigdelset(&blocked, faults[i]);

    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes)) return false;
    // The new thread inherits this thread's signal mask. A mask set in the attributes would be lost in a host program
    // built with AddressSanitizer.
    sigset_t previous;
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    pthread_t thread;
    bool started = !pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED) &&
                   !pthread_attr_setstacksize(&attributes, LIMIT_STACK_SIZE) &&
                   !pthread_attr_setguardsize(&attributes, LIMIT_STACK_GUARD) &&
                   !pthread_create(&thread, &attributes, function, data);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

int thread_defer_cancellation(void) {
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    return state;
}

void thread_restore_cancellation(int state) { pthread_setcancelstate(state, NULL); }

static uint64_t nanoseconds_from(int (*read)(clockid_t, struct timespec *)) {
    struct timespec time;
    read(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * SECOND + time.tv_nsec;
}

uint64_t clock_now(void) { return nanoseconds_from(clock_gettime); }

uint64_t clock_resolution(void) { return nanoseconds_from(clock_getres); }

bool spin_while_equal(atomic_int *word, int value) {
    // With one core, spinning only delays the thread that would change the word.
    if (device_limits()->compute_units == 1) return atomic_load(word) != value;
    for (uint64_t deadline = clock_now() + SPIN_NANOSECONDS; clock_now() < deadline;) {
        for (int spin = 0; spin < SPINS_BETWEEN_CLOCK_READS; spin++) {
            if (atomic_load(word) != value) return true;
            cpu_relax();
        }
    }
    return false;
}
