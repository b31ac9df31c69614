// Creates device queues, and tracks which one is a device's default. The default is found in the context's list of
// queues, under the context's lock. That list does not hold its queues, so one that the host program has released may
// still be there.
#include "runtime/device_enqueue/device_queue.h"

#include "runtime/object/error.h"

static bool is_default_of(cl_command_queue queue, cl_device_id device) {
    return queue->device == device && queue->on_device.is_default && object_reference_count(queue);
}

static cl_command_queue find_default(cl_context context, cl_device_id device) {
    cl_command_queue queue = context->queues;
    while (queue && !is_default_of(queue, device)) queue = queue->next_in_context;
    return queue;
}

static void replace_default(cl_command_queue queue) {
    cl_command_queue old = find_default(queue->object.context, queue->device);
    if (old) old->on_device.is_default = false;
    queue->on_device.is_default = true;
}

// Makes `queue` the default unless there is one already, in which case that one is retained. Returns the default.
static cl_command_queue propose_default(cl_command_queue queue) {
    cl_context context = queue->object.context;
    object_lock(context);
    cl_command_queue chosen = find_default(context, queue->device);
    if (!chosen || !object_try_retain(chosen)) replace_default(chosen = queue);
    object_unlock(context);
    return chosen;
}

cl_int device_queue_create(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                           cl_uint size, cl_command_queue *queue) {
    static atomic_uint last_serial;
    cl_command_queue made = NULL;
    TRY(queue_create(context, device, properties, &made));
    made->on_device.handle = (uint64_t)++last_serial << 32 | size;
    *queue = properties & CL_QUEUE_ON_DEVICE_DEFAULT ? propose_default(made) : made;
    if (*queue != made) object_drop(made);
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
