// Injects allocation failures into the driver. A scenario is a function that uses OpenCL. It runs with its Nth
// allocation failing, for N = 0, 1, ... until it makes no more: first only that one fails, and then all from that one
// on. A call that fails must return an out-of-memory code, and succeed when it is retried with memory to spare. So a
// scenario always runs to its end and checks its results, and it must leak nothing.
#pragma once

#include "tests/harness/test.h"

// Runs a scenario once for each failure, with a new context and queue, on a thread that is new to the driver.
void fail_each_allocation(void (*scenario)(void));
// Likewise, but each run has a new process, and its scenario starts with only `platform`.
void fail_each_allocation_from_the_start(void (*scenario)(void));

// Says whether a call failed for want of memory and must be retried. From then on, allocations succeed.
bool must_retry_at(const char *file, int line, cl_int result);

#define RETRY(call)                                                                                                    \
    while (must_retry_at(__FILE__, __LINE__, call)) continue

// For a function whose last parameter, left out here, receives the status.
#define RETRY_NEW(create, ...)                                                                                         \
    ({                                                                                                                 \
        cl_int status_ = 1;                                                                                            \
        __typeof__(create(__VA_ARGS__, &status_)) created_;                                                            \
        RETRY((created_ = create(__VA_ARGS__, &status_), status_));                                                    \
        created_;                                                                                                      \
    })

// A command can also fail as it runs. This gives the first error of a clEnqueue* call and of waiting for `queue`.
cl_int finished(cl_int enqueued);
#define RETRY_COMMAND(call) RETRY(finished(call))
