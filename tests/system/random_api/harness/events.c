// The random API test's steps on queues and events.
#include "tests/system/random_api/harness/caller.h"

static cl_command_queue make_random_queue(Walker *walker) {
    cl_command_queue_properties properties = (one_in(walker, 2) ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0) |
                                             (one_in(walker, 2) ? CL_QUEUE_PROFILING_ENABLE : 0);
    return NEW(clCreateCommandQueue, context, device, properties);
}

// The old one goes with its commands unfinished.
STEP(replace_queue, 1) {
    cl_command_queue *place = &walker->queues[below(walker, OWN_QUEUE_COUNT)];
    OK(clReleaseCommandQueue(*place));
    *place = make_random_queue(walker);
}

STEP(close_gate, 4) {
    if (!walker->gate) walker->gate = NEW(clCreateUserEvent, context);
    DEMAND(walker, event_status(walker->gate) == CL_SUBMITTED, "a user event set itself");
}

STEP(flush, 2) { OK(clFlush(random_queue(walker))); }

STEP(marker, 2) {
    Order order = plan(walker, any_store(walker, BUFFER), any_store(walker, IMAGE), false);
    conclude(walker, &order, clEnqueueMarkerWithWaitList(order.queue, EVENTS(order)));
}

static void check_times(Walker *walker, cl_event event, cl_command_queue on) {
    bool is_profiled =
        INFO(cl_command_queue_properties, clGetCommandQueueInfo, on, CL_QUEUE_PROPERTIES) & CL_QUEUE_PROFILING_ENABLE;
    cl_ulong earlier = 0, time = 0;
    for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE; name++, earlier = time) {
        EXPECT(clGetEventProfilingInfo(event, name, sizeof time, &time, NULL),
               is_profiled ? CL_SUCCESS : CL_PROFILING_INFO_NOT_AVAILABLE);
        DEMAND(walker, time >= earlier, "a command's times are out of order");
    }
}

STEP(finish, 2) {
    Store *store = any_store(walker, BUFFER);
    Order order = plan(walker, store, NULL, false);
    if (!conclude(walker, &order, clEnqueueMigrateMemObjects(order.queue, 1, &store->handle, 0, EVENTS(order)))) return;
    open_gate(walker);
    OK(clFinish(order.queue));
    DEMAND(walker, event_status(store->latest) == CL_COMPLETE, "clFinish returned early");
    check_times(walker, store->latest, order.queue);
}

// None of these fills may run, so the model stays as it is.
STEP(fail_a_chain, 1) {
    cl_command_queue own = make_random_queue(walker);
    cl_mem buffer = any_store(walker, BUFFER)->handle;
    cl_event chain[5] = {NEW(clCreateUserEvent, context)};
    size_t failed_at = 1 + below(walker, COUNT(chain) - 1);
    for (size_t i = 1; i < COUNT(chain); i++) {
        OK(clEnqueueFillBuffer(own, buffer, "?", 1, 0, 4, 1, &chain[below(walker, i)], &chain[i]));
        if (i == failed_at) OK(clSetUserEventStatus(chain[0], -1));
    }
    EXPECT(clSetUserEventStatus(chain[0], CL_COMPLETE), CL_INVALID_OPERATION);
    EXPECT(clWaitForEvents(COUNT(chain), chain), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    for (size_t i = 0; i < COUNT(chain); i++) {
        DEMAND(walker, event_status(chain[i]) < 0, "event %zu of a failed chain did not fail", i);
        OK(clReleaseEvent(chain[i]));
    }
    OK(clReleaseCommandQueue(own));
}

// Each call has one handle of the wrong type.
STEP(wrong_handles, 1) {
    cl_command_queue on = random_queue(walker);
    void *buffer = any_store(walker, BUFFER)->handle, *image = any_store(walker, IMAGE)->handle;
    EXPECT(clFinish(buffer), CL_INVALID_COMMAND_QUEUE);
    EXPECT(clReleaseEvent(buffer), CL_INVALID_EVENT);
    EXPECT(clReleaseMemObject((cl_mem)on), CL_INVALID_MEM_OBJECT);
    EXPECT(clEnqueueTask(on, (cl_kernel)commons.program, 0, NULL, NULL), CL_INVALID_KERNEL);
    EXPECT(clEnqueueCopyBuffer(on, buffer, image, 0, 0, 4, 0, NULL, NULL), CL_INVALID_MEM_OBJECT);
    EXPECT_REFUSED(CL_INVALID_CONTEXT, clCreateUserEvent, buffer);
    assert_int_equal(INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_REFERENCE_COUNT), 1);
}
