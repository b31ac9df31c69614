// The driver's basic tools for threads: starting one that does not disturb the host program, deferring cancellation,
// reading the clock, and spinning briefly before a sleep.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// A detached thread with a stack of LIMIT_STACK_SIZE, which receives none of the host's asynchronous signals.
bool thread_start(void *(*function)(void *), void *data);

// Call these around work that other threads may wait for, so that the host program cannot cancel the thread midway.
int thread_defer_cancellation(void);
void thread_restore_cancellation(int state);

// Nanoseconds of the clock behind profiling and the timers.
uint64_t clock_now(void);
uint64_t clock_resolution(void);

// Spins for about as long as sleeping and waking would take. Returns whether the word stopped being `value`.
bool spin_while_equal(atomic_int *word, int value);
