// Contexts. All devices share the host's memory and one instruction set, so a context is little more than a list.
#pragma once

#include "runtime/object/destructor_callbacks.h"
#include "runtime/platform/device.h"
#include "runtime/schedule/termination.h"

typedef void(CL_CALLBACK *ErrorCallback)(const char *reason, const void *details, size_t size, void *user_data);
typedef void(CL_CALLBACK *ContextDestructor)(cl_context context, void *user_data);

struct _cl_context {
    Object object;
    cl_device_id *devices; // held, each once
    cl_uint device_count;
    PropertyList properties;
    uint32_t safeguards; // WeftSafeguard
    Termination termination;
    ErrorCallback on_error;
    void *user_data;
    DestructorCallback *destructor_callbacks;
    cl_command_queue queues; // not held; a list, under the object's lock
};

// For a call that makes an object or starts work: checks the handle, and that the context was not terminated.
cl_int context_check_usable(cl_context context);

// Whether the device may be used in the context. Safe for any value of `device`.
bool context_has_device(cl_context context, cl_device_id device);

// The arguments have been checked. A device may be listed twice.
cl_int context_create(const cl_device_id *devices, cl_uint device_count, cl_context *context);
cl_int context_add_destructor(cl_context context, ContextDestructor callback, void *user_data);
