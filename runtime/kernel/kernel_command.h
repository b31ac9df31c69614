// The commands that run kernels: compiled ones over a grid, and the application's own functions.
#pragma once

#include "runtime/kernel/kernel.h"
#include "runtime/schedule/command.h"

// All arguments are set, and the grid has its dimensions, offset, size and group size, which the kernel allows.
// The kernel is compiled now if it has no code for such a launch.
cl_int enqueue_kernel(const Enqueue *request, cl_kernel kernel, Variants *variants, const WeftLaunch *grid);

typedef struct NativeCall {
    void(CL_CALLBACK *function)(void *arguments);
    const void *arguments;
    size_t size;
    cl_uint buffer_count;
    const cl_mem *buffers;
    const void *const *places; // in `arguments`, where the buffers' addresses go
} NativeCall;

cl_int enqueue_native_kernel(const Enqueue *request, const NativeCall *call);
