// The commands that run kernels: compiled ones over a grid, and the application's own functions.
#pragma once

#include "runtime/kernel/kernel.h"
#include "runtime/schedule/enqueue.h"

// All arguments are set, and the grid has its dimensions, offset, size and group size, which the kernel allows.
// The kernel is compiled now if it has no code for such a launch.
cl_int enqueue_kernel(const Enqueue *request, cl_kernel kernel, Variants *variants, const WeftLaunch *grid);
