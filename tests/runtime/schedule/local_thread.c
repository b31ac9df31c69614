// Tests cl_intel_exec_by_local_thread, with which a command runs on the calling thread before its enqueue returns.
#include "tests/harness/commands.h"

#include <pthread.h>

#define LOCAL CL_QUEUE_THREAD_LOCAL_EXEC_ENABLE_INTEL

static void note_thread(void *thread) { *(pthread_t *)thread = pthread_self(); }

PROCESS_TEST(commands_end_within_their_call_and_start_no_thread) {
    start_opencl();
    assert_false(DEVICE_INFO(cl_command_queue_properties, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES) & LOCAL);
    OK(clReleaseCommandQueue(queue));
    queue = make_queue(LOCAL | CL_QUEUE_PROFILING_ENABLE);
    enum { ITEMS = 1 << 20 };
    static int got[ITEMS];
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void k(global int *out) { out[get_global_id(0)] = get_global_id(0); }), "");
    OK(clSetKernelArgSVMPointer(kernel, 0, got));
    cl_event event;
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, &event));
    EXPECT_EACH(got, ITEMS, i);
    assert_true(INFO(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END) >
                INFO(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START));
    OK(clFlush(queue));
    assert_int_equal(each_worker(NULL), 0);
    OK(clReleaseEvent(event));
    OK(clReleaseKernel(kernel));
    stop_opencl();
}

typedef struct {
    cl_command_queue queue;
    cl_event after;
    pthread_t caller, runner;
    atomic_int returned;
} Caller;

static void *call(void *data) {
    Caller *caller = data;
    clReleaseEvent(enqueue_call(caller->queue, note_thread, &caller->runner, caller->after));
    caller->returned = 1;
    return NULL;
}

TEST(a_call_waits_for_its_events_and_for_earlier_commands) {
    cl_command_queue local = make_queue(LOCAL);
    cl_event gate = NEW(clCreateUserEvent, context);
    Caller callers[] = {{local, .after = gate}, {local, .after = NULL}};
    pthread_create(&callers[0].caller, NULL, call, &callers[0]);
    pause_briefly();
    pthread_create(&callers[1].caller, NULL, call, &callers[1]);
    pause_briefly();
    assert_false(callers[0].returned);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    for (size_t i = 0; i < COUNT(callers); i++) {
        pthread_join(callers[i].caller, NULL);
        assert_true(pthread_equal(callers[i].runner, callers[i].caller));
    }
    OK(clReleaseEvent(gate));
    OK(clReleaseCommandQueue(local));
}

TEST(a_call_waits_for_another_queue) {
    cl_command_queue local = make_queue(LOCAL | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    atomic_int count = 0;
    cl_event first = enqueue_count(queue, &count, NULL), second = enqueue_count(local, &count, first);
    assert_int_equal(count, 2);
    assert_int_equal(event_status(second), CL_COMPLETE);
    OK(clReleaseEvent(first));
    OK(clReleaseEvent(second));
    OK(clReleaseCommandQueue(local));
}

TEST(a_failed_event_fails_the_call) {
    cl_command_queue local = make_queue(LOCAL);
    cl_mem buffer = make_buffer(4, NULL);
    cl_event failed = NEW(clCreateUserEvent, context);
    OK(clSetUserEventStatus(failed, -1));
    EXPECT(try_fill(local, buffer, 7, failed), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_int_equal(first_word(buffer), 0);
    OK(clReleaseEvent(failed));
    OK(clReleaseMemObject(buffer));
    OK(clReleaseCommandQueue(local));
}

TEST(a_device_queue_cannot_have_it) {
    assert_false(DEVICE_INFO(cl_command_queue_properties, CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES) & LOCAL);
    cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES,
                                        LOCAL | CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    EXPECT_REFUSED(CL_INVALID_QUEUE_PROPERTIES, clCreateCommandQueueWithProperties, context, device, properties);
}
