// Tests that the host program's event callbacks may call back into the driver.
#include "tests/system/guest/harness/guest.h"

enum { LINKS = 50 };

static atomic_int calls;

static void complete_next(cl_event event, cl_int status, void *next) {
    OK(status);
    OK(clReleaseEvent(event));
    if (next) OK(clSetUserEventStatus(next, CL_COMPLETE));
    calls++;
}

TEST(each_releases_its_event_and_completes_the_next) {
    cl_event first = NULL;
    for (int i = 0; i < LINKS; i++) {
        cl_event event = NEW(clCreateUserEvent, context);
        OK(clSetEventCallback(event, CL_COMPLETE, complete_next, first));
        first = event;
    }
    calls = 0;
    OK(clSetUserEventStatus(first, CL_COMPLETE));
    AWAIT(calls == LINKS);
}

static void launch_next(cl_event event, cl_int status, void *kernel) {
    OK(status);
    if (event) OK(clReleaseEvent(event));
    if (calls++ == LINKS) return;
    OK(clEnqueueTask(queue, kernel, 0, NULL, &event));
    OK(clSetEventCallback(event, CL_COMPLETE, launch_next, kernel));
}

TEST(each_releases_its_event_and_launches_the_next) {
    cl_kernel kernel = build_kernel("kernel void k(global int *count) { ++*count; }", "");
    cl_int count;
    cl_mem counter = make_buffer(sizeof count, NULL);
    ARG(kernel, 0, counter);
    calls = 0;
    launch_next(NULL, CL_COMPLETE, kernel);
    AWAIT(calls > LINKS);
    read_buffer(counter, &count, sizeof count);
    assert_int_equal(count, LINKS);
    OK(clReleaseMemObject(counter));
    OK(clReleaseKernel(kernel));
}
