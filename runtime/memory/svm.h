// Allocates and frees shared virtual memory (SVM) and Intel's unified shared memory. On a CPU both are ordinary memory.
#pragma once

#include "runtime/memory/allocation.h"
#include "runtime/schedule/enqueue.h"

typedef void(CL_CALLBACK *SvmFreeCallback)(cl_command_queue queue, cl_uint count, void *pointers[], void *user_data);

// `wanted` lacks only the start of its range.
cl_int svm_allocate(Allocation wanted, size_t alignment, void **pointer);
// Refuses a pointer that svm_allocate did not return for this kind. Accepts NULL.
cl_int svm_free(cl_context context, AllocationKind kind, void *pointer);
// When it runs, the command calls `callback` if there is one, and svm_free otherwise.
cl_int enqueue_svm_free(const Enqueue *request, cl_uint count, void *const *pointers, SvmFreeCallback callback,
                        void *user_data);

// Waits for the commands, enqueued by now in any queue of the allocation's context, that may use it.
void svm_wait_for_users(const Allocation *allocation);
