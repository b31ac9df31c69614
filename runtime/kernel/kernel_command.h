// Enqueues a launch of a compiled kernel.
#pragma once

#include "runtime/kernel/kernel.h"
#include "runtime/schedule/enqueue.h"

// The caller has checked that all arguments are set, and that the kernel allows the grid, whose dimensions, offset,
// size and group size are filled in. The kernel is compiled now if it has no code for such a launch.
// `has_local_size` is whether the group size is the host program's own choice.
cl_int enqueue_kernel(const Enqueue *request, cl_kernel kernel, Variants *variants, const WeftLaunch *grid,
                      bool has_local_size);
