// Finds device queues in their context's list, under its lock. The list holds no queue, so one that the application
// has released may still be there.
#include "runtime/device_queue.h"

#include "device/limits.h"
#include "runtime/error.h"

static bool is_live_device_queue(cl_command_queue queue, cl_device_id device) {
    return queue->device == device && queue->on_device.handle && object_reference_count(queue);
}

static cl_command_queue find_default(cl_context context, cl_device_id device) {
    cl_command_queue queue = context->queues;
    while (queue && !(is_live_device_queue(queue, device) && queue->on_device.is_default))
        queue = queue->next_in_context;
    return queue;
}

static void replace_default(cl_command_queue queue) {
    cl_command_queue old = find_default(queue->object.context, queue->device);
    if (old) old->on_device.is_default = false;
    queue->on_device.is_default = true;
}

static unsigned count_queues(cl_context context, cl_device_id device) {
    unsigned count = 0;
    for (cl_command_queue queue = context->queues; queue; queue = queue->next_in_context)
        count += is_live_device_queue(queue, device);
    return count;
}

static bool retain_if_alive(cl_command_queue queue) {
    unsigned references = atomic_load(&queue->object.references);
    while (references && !atomic_compare_exchange_weak(&queue->object.references, &references, references + 1)) {
    }
    return references;
}

// Gives the queue that the application is to have, or NULL if the device has too many.
static cl_command_queue admit(cl_command_queue queue, cl_uint size) {
    static atomic_uint last_serial;
    cl_context context = queue->object.context;
    bool is_default = queue->properties & CL_QUEUE_ON_DEVICE_DEFAULT;
    cl_command_queue existing = is_default ? find_default(context, queue->device) : NULL;
    if (existing && retain_if_alive(existing)) return existing;
    if (count_queues(context, queue->device) >= LIMIT_DEVICE_QUEUES) return NULL;
    if (is_default) replace_default(queue);
    queue->on_device.handle = (uint64_t)++last_serial << 32 | size;
    return queue;
}

cl_int device_queue_create(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                           cl_uint size, cl_command_queue *queue) {
    cl_command_queue made = NULL;
    TRY(queue_create(context, device, properties, &made));
    object_lock(context);
    *queue = admit(made, size);
    object_unlock(context);
    if (*queue != made) object_drop(made);
    REQUIRE(*queue, context, CL_OUT_OF_RESOURCES, "the device has %d device queues in this context already",
            LIMIT_DEVICE_QUEUES);
    return CL_SUCCESS;
}

void device_queue_make_default(cl_command_queue queue) {
    object_lock(queue->object.context);
    replace_default(queue);
    object_unlock(queue->object.context);
}

cl_command_queue default_device_queue(cl_command_queue queue) {
    object_lock(queue->object.context);
    cl_command_queue found = find_default(queue->object.context, queue->device);
    object_unlock(queue->object.context);
    return found;
}

WeftQueue default_device_queue_handle(cl_command_queue queue) {
    object_lock(queue->object.context);
    cl_command_queue found = find_default(queue->object.context, queue->device);
    WeftQueue handle = found ? found->on_device.handle : 0;
    object_unlock(queue->object.context);
    return handle;
}
