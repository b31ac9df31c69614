// Implements a queue's priority and throttle hints. The priority orders the commands that are ready to start, and a low
// throttle leaves half of the cores idle.
#include "icd/queue/queue_hints.h"

#include "runtime/object/error.h"

cl_int check_queue_hint(cl_context context, cl_command_queue_properties flags, const Property *hint) {
    if (!hint->is_given) return CL_SUCCESS;
    REQUIRE(__builtin_popcountll(hint->value) == 1, context, CL_INVALID_VALUE,
            "property %#lx takes exactly one of its three levels", hint->name);
    REQUIRE(!(flags & CL_QUEUE_ON_DEVICE), context, CL_INVALID_QUEUE_PROPERTIES,
            "a device queue takes no priority or throttle");
    return CL_SUCCESS;
}

cl_int follow_queue_hints(cl_command_queue queue, cl_queue_priority_khr priority, cl_queue_throttle_khr throttle) {
    if (priority == CL_QUEUE_PRIORITY_HIGH_KHR) queue->priority = PRIORITY_HIGH;
    if (priority == CL_QUEUE_PRIORITY_LOW_KHR) queue->priority = PRIORITY_LOW;
    if (throttle != CL_QUEUE_THROTTLE_LOW_KHR) return CL_SUCCESS;
    Pool *pool = pool_for_cores(&queue->device->cores, (pool_thread_count(queue->pool) + 1) / 2);
    if (!pool) return OUT_OF_MEMORY(queue);
    queue->pool = pool;
    return CL_SUCCESS;
}
