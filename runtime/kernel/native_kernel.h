// Enqueues a native kernel: a function of the host program's, as clEnqueueNativeKernel takes it.
#pragma once

#include "runtime/schedule/enqueue.h"

typedef struct NativeCall {
    void(CL_CALLBACK *function)(void *arguments);
    const void *arguments;
    size_t size;
    cl_uint buffer_count;
    const cl_mem *buffers;
    const void *const *places; // in `arguments`, where the buffers' addresses go
} NativeCall;

cl_int enqueue_native_kernel(const Enqueue *request, const NativeCall *call);
