// A short-lived process that the host cannot notice.
#pragma once

#include <stdbool.h>

// Calls function(data) in a process that has the host's memory, but descriptors, limits and children of its own. All
// signals are blocked there, and this thread stands still. False, with errno set, if no process can be created.
bool call_in_hidden_process(int (*function)(void *), void *data);
