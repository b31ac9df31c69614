// An event's status, and those who watch it.
#include "runtime/schedule/event.h"

#include "device/threads/thread.h"
#include "runtime/object/error.h"
#include "support/allocate.h"
#include "support/futex.h"

#include <limits.h>

typedef struct Listener {
    EventCallback callback;
    void *user_data;
    cl_int status;
    struct Listener *next;
} Listener;

// Takes out the listeners that `status` satisfies: those of the earliest status first, then the oldest first.
static Listener *take_listeners(cl_event event, cl_int status) {
    Listener *taken = NULL;
    for (cl_int awaited = status < CL_COMPLETE ? CL_COMPLETE : status; awaited <= CL_SUBMITTED; awaited++) {
        for (Listener *listener; (listener = event->listeners[awaited]); taken = listener) {
            event->listeners[awaited] = listener->next;
            listener->next = taken;
        }
    }
    return taken;
}

static void destroy_event(void *object) {
    cl_event event = object;
    for (Listener *listener = take_listeners(event, CL_COMPLETE), *next; listener; listener = next) {
        next = listener->next;
        deallocate(listener);
    }
    object_drop(event->queue);
}

cl_event event_create(cl_context context, cl_command_queue queue, cl_command_type type, size_t extra_size) {
    cl_event event = object_create(sizeof *event + extra_size, OBJECT_EVENT, context, destroy_event);
    if (!event) return NULL;
    event->queue = object_hold(queue);
    event->type = type;
    event->generation = fork_generation;
    event->is_profiled = queue && queue->properties & CL_QUEUE_PROFILING_ENABLE;
    event_set_status(event, queue ? CL_QUEUED : CL_SUBMITTED);
    return event;
}

cl_int event_status(cl_event event) {
    cl_int status = atomic_load(&event->status);
    if (status <= CL_COMPLETE || !event->queue) return status;
    if (event->object.context->termination.phase == CONTEXT_TERMINATED && !event->ended_in_time)
        return CL_CONTEXT_TERMINATED_KHR;
    return event_is_inherited(event) ? CL_OUT_OF_RESOURCES : status;
}

void event_set_status(cl_event event, cl_int status) {
    if (event->is_profiled && status >= CL_COMPLETE) event->times[status] = clock_now();
    atomic_store(&event->status, status);
}

static void call_listeners(cl_event event) {
    event_lock(event);
    cl_int status = event_status(event);
    Listener *listener = take_listeners(event, status);
    event_unlock(event);

    object_hold(event); // a callback may release the last reference
    for (Listener *next; listener; listener = next) {
        next = listener->next;
        listener->callback(event, status < CL_COMPLETE ? status : listener->status, listener->user_data);
        deallocate(listener);
    }
    object_drop(event);
}

void event_announce(cl_event event) {
    if (atomic_load(&event->has_sleepers) && event_status(event) <= CL_COMPLETE) wake_sleepers(&event->status, INT_MAX);
    if (atomic_load(&event->has_listeners)) call_listeners(event);
}

void event_hasten(cl_event event) {
    if (event->queue && event_status(event) > CL_COMPLETE) pool_flush(event->queue->pool);
}

void event_sleep(cl_event event) {
    cl_int status = event_status(event);
    while (status > CL_COMPLETE && spin_while_equal(&event->status, status)) status = event_status(event);
    if (status <= CL_COMPLETE) return;
    atomic_store(&event->has_sleepers, true);
    status = event_status(event);
    if (status > CL_COMPLETE) sleep_while_equal(&event->status, status, 0);
}

cl_int event_add_callback(cl_event event, cl_int status, EventCallback callback, void *user_data) {
    Listener *listener = allocate(sizeof *listener);
    if (!listener) return OUT_OF_MEMORY(event);
    // Once the listener is in, another thread may call it, and it may release the event.
    object_hold(event);
    event_lock(event);
    *listener = (Listener){callback, user_data, status, event->listeners[status]};
    event->listeners[status] = listener;
    atomic_store(&event->has_listeners, true);
    event_unlock(event);
    if (event_status(event) <= status) call_listeners(event);
    event_hasten(event);
    object_drop(event);
    return CL_SUCCESS;
}
