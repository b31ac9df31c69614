// Gives tests simple commands that need no compiler: calls of a host function, counters and fills.
#pragma once

#include "tests/harness/process.h"

#include <stdatomic.h>

cl_command_queue make_queue(cl_command_queue_properties properties);

// Enqueues function(data) as a native kernel that waits for `after`, unless that is NULL.
cl_event enqueue_call(cl_command_queue on, void (*function)(void *), void *data, cl_event after);
// A function for enqueue_call, which stores the cores that its thread may use in a cpu_set_t.
void note_cores(void *cores);
// A command that adds one to `counter`.
cl_event enqueue_count(cl_command_queue on, atomic_int *counter, cl_event after);
// Enqueues a fill of `buffer`'s first word. Unlike a native kernel, a thread that waits for it may run it.
cl_int try_fill(cl_command_queue on, cl_mem buffer, cl_uint value, cl_event after);
cl_uint first_word(cl_mem buffer);

// A context's destructor callback that adds one to `counter`.
void CL_CALLBACK count_destroyed_context(cl_context gone, void *counter);
// Waits for a counter to reach `count` without calling OpenCL, and fails after many seconds.
void await_count(atomic_int *counter, int count);
// Sleeps for long enough that a command which was wrongly free to start would have run.
void pause_briefly(void);
