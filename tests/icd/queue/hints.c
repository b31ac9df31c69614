// Tests cl_khr_priority_hints and cl_khr_throttle_hints: which command starts first, and how many cores it uses.
#include "tests/harness/commands.h"

#include <unistd.h>

#define HINTS(...) ((cl_queue_properties[]){__VA_ARGS__, 0})

static cl_command_queue make_hinted(const cl_queue_properties *hints) {
    return NEW(clCreateCommandQueueWithProperties, context, device, hints);
}

static atomic_int started, may_end, turns;

static void occupy(void *unused) {
    (void)unused;
    started++;
    while (!may_end) usleep(1000);
}

static void take_turn(void *turn) { *(atomic_int *)turn = turns++; }

PROCESS_TEST(waiting_commands_start_by_priority_and_then_by_age, "WEFTCL_MAX_THREADS=1") {
    start_opencl();
    enum { HIGH = CL_QUEUE_PRIORITY_HIGH_KHR, MEDIUM = CL_QUEUE_PRIORITY_MED_KHR, LOW = CL_QUEUE_PRIORITY_LOW_KHR };
    const int priorities[] = {LOW, MEDIUM, HIGH, LOW, HIGH, MEDIUM}, wanted[] = {4, 2, 0, 5, 1, 3};
    atomic_int got[COUNT(wanted)];
    cl_event events[COUNT(wanted)];
    OK(clReleaseEvent(enqueue_call(queue, occupy, NULL, NULL)));
    await_count(&started, 1);
    for (size_t i = 0; i < COUNT(events); i++) {
        cl_command_queue hinted = make_hinted(HINTS(CL_QUEUE_PRIORITY_KHR, priorities[i]));
        events[i] = enqueue_call(hinted, take_turn, &got[i], NULL);
        OK(clReleaseCommandQueue(hinted));
    }
    may_end = true;
    OK(clWaitForEvents(COUNT(events), events));
    for (size_t i = 0; i < COUNT(events); i++) {
        assert_int_equal(got[i], wanted[i]);
        OK(clReleaseEvent(events[i]));
    }
    stop_opencl();
}

PROCESS_TEST(a_low_throttle_uses_half_of_the_cores) {
    start_opencl();
    int units = (int)DEVICE_INFO(cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS);
    cl_command_queue slow = make_hinted(HINTS(CL_QUEUE_THROTTLE_KHR, CL_QUEUE_THROTTLE_LOW_KHR, CL_QUEUE_PROPERTIES,
                                              CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
    for (int i = 0; i < units; i++) OK(clReleaseEvent(enqueue_call(slow, occupy, NULL, NULL)));
    OK(clFlush(slow));
    await_count(&started, (units + 1) / 2);
    pause_briefly();
    assert_int_equal(started, (units + 1) / 2);
    may_end = true;
    OK(clFinish(slow));
    assert_int_equal(started, units);
    OK(clReleaseCommandQueue(slow));
    stop_opencl();
}

TEST(hints_are_checked_and_remembered) {
    const cl_queue_properties given[] = {CL_QUEUE_PRIORITY_KHR,
                                         CL_QUEUE_PRIORITY_LOW_KHR,
                                         CL_QUEUE_PROPERTIES,
                                         0,
                                         CL_QUEUE_THROTTLE_KHR,
                                         CL_QUEUE_THROTTLE_HIGH_KHR,
                                         0};
    cl_queue_properties got[COUNT(given)];
    cl_command_queue hinted = make_hinted(given);
    OK(clGetCommandQueueInfo(hinted, CL_QUEUE_PROPERTIES_ARRAY, sizeof got, got, NULL));
    assert_memory_equal(got, given, sizeof given);
    OK(clReleaseCommandQueue(hinted));
    __auto_type create = clCreateCommandQueueWithProperties;
    EXPECT_REFUSED(CL_INVALID_VALUE, create, context, device, HINTS(CL_QUEUE_PRIORITY_KHR, 0));
    EXPECT_REFUSED(CL_INVALID_VALUE, create, context, device, HINTS(CL_QUEUE_THROTTLE_KHR, 3));
    EXPECT_REFUSED(CL_INVALID_VALUE, create, context, device, HINTS(CL_QUEUE_THROTTLE_KHR, 8));
    EXPECT_REFUSED(CL_INVALID_QUEUE_PROPERTIES, create, context, device,
                   HINTS(CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_LOW_KHR, CL_QUEUE_PROPERTIES,
                         CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
}
