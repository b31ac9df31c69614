// Lets a thread sleep until another thread of the same process changes a word of memory.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// May return early. A time of 0 means no limit. Returns whether the time ran out.
bool sleep_while_equal(atomic_int *word, int value, uint64_t nanoseconds);
// Wakes up to `count` threads. Only the word's address is used, so the word may already have been freed.
void wake_sleepers(atomic_int *word, int count);
