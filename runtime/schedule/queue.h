// Command queues.
#pragma once

#include "runtime/platform/context.h"
#include "runtime/schedule/failure_log.h"

// Each command runs within the call that enqueues it, on that thread alone.
#define QUEUE_LOCAL_THREAD CL_QUEUE_THREAD_LOCAL_EXEC_ENABLE_INTEL
// Programs pass these back as they are, and must not get a queue that blocks.
#define QUEUE_REPORTED_PROPERTIES (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE)
#define QUEUE_PROPERTIES (QUEUE_REPORTED_PROPERTIES | QUEUE_LOCAL_THREAD)

// Two threads write the start for each command. The property list keeps that off the cache lines that they only read.
struct _cl_command_queue {
    Object object;

    // The unfinished commands, guarded by the object's lock.
    cl_event first, last;
    cl_event barrier;  // the latest among them
    cl_event retired;  // ended ones that are yet to be freed; none once the others have ended
    uint64_t sequence; // how many commands were ever enqueued

    PropertyList property_list;
    cl_device_id device; // held
    Pool *pool;
    Priority priority;
    _Atomic cl_command_queue_properties properties;
    FailureLog failures;
    bool is_recorder; // for a command buffer: a command is made and handed out as its event, but not run
    cl_command_queue next_in_context, *link_in_context; // the link leads to this queue

    struct {
        uint64_t handle; // its WeftQueue
        bool is_default; // guarded by the context's lock
    } on_device;
};

cl_int queue_create(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                    cl_command_queue *queue);

// Walks a context's queues, from NULL until it returns NULL. It holds the queue that it returns, and drops `queue`.
cl_command_queue queue_visit_next(cl_context context, cl_command_queue queue);

static inline bool queue_is_in_order(cl_command_queue queue) {
    return !(queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static inline bool queue_is_on_device(cl_command_queue queue) { return queue->properties & CL_QUEUE_ON_DEVICE; }

cl_int queue_check_on_host(cl_command_queue queue);
