// Injects allocation failures into the driver. A scenario is a function that uses OpenCL. It runs with its Nth
// allocation failing, for N = 0, 1, ... until it makes no more: first only that one fails, and then all from that one
// on. A call that fails must return an out-of-memory code, and succeed when it is retried with memory to spare. So a
// scenario always runs to its end and checks its results, and it must leak nothing.
#pragma once

#include "tests/harness/test.h"

// The fixture is made anew for each run, on a thread that is new to the driver.
void starve(void (*scene)(void));
// Likewise, but each run has a new process, and its scene starts with only `platform`.
void starve_from_the_start(void (*scene)(void));

// Whether a call must be made again. After true, allocations succeed.
bool was_starved_at(const char *file, int line, cl_int result);

#define PERSIST(call)                                                                                                  \
    while (was_starved_at(__FILE__, __LINE__, call)) continue

// For a function whose last parameter, left out here, receives the status.
#define OBTAIN(create, ...)                                                                                            \
    ({                                                                                                                 \
        cl_int status_ = 1;                                                                                            \
        __typeof__(create(__VA_ARGS__, &status_)) obtained_;                                                           \
        PERSIST((obtained_ = create(__VA_ARGS__, &status_), status_));                                                 \
        obtained_;                                                                                                     \
    })

// A command can also fail as it runs. This gives the first error of a clEnqueue* call and of waiting for `queue`.
cl_int finished(cl_int enqueued);
#define COMPLETE(call) PERSIST(finished(call))
