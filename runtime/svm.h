// Shared virtual memory. Kernels can use any host address, so an allocation is recorded only to be checked and freed.
#pragma once

#include "device/check/check.h"
#include "runtime/command.h"

typedef void(CL_CALLBACK *SvmFreeCallback)(cl_command_queue queue, cl_uint count, void *pointers[], void *user_data);

cl_int svm_allocate(cl_context context, size_t size, size_t alignment, void **pointer);
// Reports and leaves alone a pointer that svm_allocate did not return. Accepts NULL.
void svm_free(cl_context context, void *pointer);
// Calls `callback` instead of svm_free, if there is one.
cl_int enqueue_svm_free(const Enqueue *request, cl_uint count, void *const *pointers, SvmFreeCallback callback,
                        void *user_data);

// The allocation around an address, or an empty range.
AddressRange svm_allocation_around(uintptr_t address);
// The number of bytes from `pointer` to the end of its allocation, or zero if it lies in none.
size_t svm_bytes_from(const void *pointer);
