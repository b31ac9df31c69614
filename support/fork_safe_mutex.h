// A mutex that may be held for a long time, such as during a compilation. The child of a fork finds it unlocked.
#pragma once

#include <stdatomic.h>

// The id of the process in which it is held, or zero.
typedef atomic_int ForkSafeMutex;

void fork_safe_lock(ForkSafeMutex *mutex);
void fork_safe_unlock(ForkSafeMutex *mutex);
