// A lock that may be held for long, such as during a compilation. A forked child finds it free.
#pragma once

#include <stdatomic.h>

// The id of the process in which it is held, or zero.
typedef atomic_int ForkSafeMutex;

void fork_safe_lock(ForkSafeMutex *mutex);
void fork_safe_unlock(ForkSafeMutex *mutex);
