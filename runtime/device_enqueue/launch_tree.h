// A family is a kernel that the host enqueued, with all that it and its descendants enqueue on the device. To the
// command graph it is one command. Its events are its own, so nothing outside can hold it up.
#pragma once

#include "runtime/program/module.h"

typedef struct Founder {
    const Launch *launch; // with its default queue
    const Variants *variants;
    cl_context context;
    cl_ulong *end_time; // receives the time at which the kernel itself ended, unless it is NULL
} Founder;

// Runs the kernel and then its descendants. Only a command's `run` may call it. The result is the first failure.
cl_int family_run(const Founder *founder, Pool *pool);
