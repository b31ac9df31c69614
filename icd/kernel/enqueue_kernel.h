// Checks the sizes of a launch without enqueueing it, as command buffers need to.
#pragma once

#include "contracts/kernel_abi.h"
#include "runtime/object/opencl.h"

// The sizes as the host program gives them. Any of the arrays may be NULL.
typedef struct Range {
    cl_uint dimensions;
    const size_t *offset, *global_size, *group_size;
} Range;

// Checks all but the kernel's arguments, and gives the grid's dimensions, offset, size and group size. An empty grid
// has a group size of zeros.
cl_int plan_launch(cl_command_queue queue, cl_kernel kernel, const Range *range, WeftLaunch *grid);
