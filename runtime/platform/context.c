// Creates and destroys contexts, and checks that one may still be used.
#include "runtime/platform/context.h"

#include "support/allocate.h"

static void destroy_context(void *object) {
    cl_context context = object;
    for (DestructorCallback entry; destructor_callback_take(&context->destructor_callbacks, &entry);)
        ((ContextDestructor)entry.callback)(context, entry.user_data);
    for (cl_uint i = 0; i < context->device_count; i++) object_drop(context->devices[i]);
    deallocate((void *)context->devices);
}

cl_int context_check_usable(cl_context context) {
    REQUIRE_HANDLE(context, OBJECT_CONTEXT);
    REQUIRE(!context->termination.phase, context, CL_CONTEXT_TERMINATED_KHR, "the context was terminated");
    return CL_SUCCESS;
}

bool context_has_device(cl_context context, cl_device_id device) {
    return device_is_allowed_by(device, context->devices, context->device_count);
}

cl_int context_create(const cl_device_id *devices, cl_uint device_count, cl_context *context) {
    cl_context made = object_create(sizeof *made, OBJECT_CONTEXT, NULL, destroy_context);
    if (!made) return OUT_OF_MEMORY(NULL);
    made->devices = (cl_device_id *)allocate_array(device_count, sizeof(cl_device_id));
    if (!made->devices) {
        object_drop(made);
        return OUT_OF_MEMORY(NULL);
    }
    for (cl_uint i = 0; i < device_count; i++)
        if (!device_is_listed(devices[i], made->devices, made->device_count))
            made->devices[made->device_count++] = object_hold(devices[i]);
    *context = made;
    return CL_SUCCESS;
}

cl_int context_add_destructor(cl_context context, ContextDestructor callback, void *user_data) {
    return destructor_callback_add(context, &context->destructor_callbacks, (AnyCallback)callback, user_data);
}
