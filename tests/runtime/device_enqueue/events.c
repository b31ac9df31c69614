// Tests the events that kernels create and wait for, and when a parent kernel counts as complete.
#include "tests/harness/device_enqueue.h"

// The formatter would run the kernels' functions and blocks together.
// clang-format off

// NOTE(n) appends a digit to out[0].
#define PRELUDE                                                                                                        \
    "#define AFTER(count, list, event, ...) enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, "           \
    "ndrange_1D(1), count, list, event, __VA_ARGS__)\n"                                                                \
    "#define NOTE(digit) (out[0] = 10 * out[0] + (digit))\n"

TEST(an_event_ends_with_the_last_descendant) {
    cl_int got;
    run_source(PRELUDE SOURCE(kernel void k(global int *out) {
        clk_event_t gate = create_user_event(), steps[2], both;
        AFTER(1, &gate, &steps[0], ^{
            NOTE(2);
            AFTER(0, NULL, NULL, ^{
                NOTE(3);
                AFTER(0, NULL, NULL, ^{ NOTE(4); });
            });
        });
        AFTER(1, &steps[0], &steps[1], ^{ NOTE(5); });
        enqueue_marker(get_default_queue(), 2, steps, &both);
        AFTER(1, &both, NULL, ^(local void *unused) { NOTE(6); }, 4u);
        release_event(steps[0]), release_event(steps[1]), release_event(both);
        AFTER(0, NULL, NULL, ^{
            NOTE(1);
            set_user_event_status(gate, CL_COMPLETE);
            release_event(gate);
        });
    }), CL2, &got, sizeof got);
    assert_int_equal(got, 123456);
}

TEST(handles_are_counted_and_compared) {
    cl_int got[7];
    run_source(SOURCE(kernel void k(global int *out) {
        clk_event_t event = CLK_NULL_EVENT;
        out[0] = !is_valid_event(event) && event == CLK_NULL_EVENT;
        event = create_user_event();
        out[1] = is_valid_event(event) && event != CLK_NULL_EVENT;
        retain_event(event), release_event(event);
        out[2] = is_valid_event(event);
        release_event(event);
        out[3] = !is_valid_event(event);
        clk_event_t next = create_user_event();
        out[4] = !is_valid_event(event) && next != event;
        queue_t none = CLK_NULL_QUEUE;
        out[5] = get_default_queue() != none;
        out[6] = none == CLK_NULL_QUEUE;
    }), CL2, got, sizeof got);
    EXPECT_EACH(got, COUNT(got), 1);
}

TEST(events_run_out_at_the_limit) {
    cl_uint got[2];
    run_source(PRELUDE SOURCE(kernel void k(global uint *out) {
        clk_event_t event;
        uint count = 0;
        while (is_valid_event(create_user_event())) count++;
        out[0] = count;
        out[1] = AFTER(0, NULL, &event, ^{}) == CLK_EVENT_ALLOCATION_FAILURE;
    }), CL2 " -g", got, sizeof got);
    assert_int_equal(got[0], DEVICE_INFO(cl_uint, CL_DEVICE_MAX_ON_DEVICE_EVENTS));
    assert_true(got[1]);
}

// Gives the event of the ended kernel. The queue has profiling.
static cl_event run_for_event(const char *source, void *to, size_t size) {
    cl_command_queue on_device = make_device_queue(CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_PROFILING_ENABLE, 0);
    cl_command_queue profiled = NEW(clCreateCommandQueue, context, device, CL_QUEUE_PROFILING_ENABLE);
    cl_kernel kernel = build_kernel(source, CL2);
    cl_mem out = make_buffer(size, NULL);
    ARG(kernel, 0, out);
    cl_event event;
    OK(clEnqueueTask(profiled, kernel, 0, NULL, &event));
    // The launch keeps what it needs.
    OK(clReleaseCommandQueue(on_device));
    OK(clReleaseKernel(kernel));
    cl_int result = clFinish(profiled);
    assert_int_equal(result, event_status(event));
    read_buffer(out, to, size);
    OK(clReleaseMemObject(out));
    OK(clReleaseCommandQueue(profiled));
    return event;
}

TEST(a_failure_stops_the_waiters_and_reaches_the_host) {
    cl_int got;
    cl_event event = run_for_event(PRELUDE SOURCE(kernel void k(global int *out) {
        AFTER(0, NULL, NULL, ^{
            clk_event_t gate = create_user_event(), first;
            AFTER(1, &gate, &first, ^{ NOTE(2); });
            AFTER(1, &first, NULL, ^{ NOTE(3); });
            AFTER(0, NULL, NULL, ^{ NOTE(1); });
            set_user_event_status(gate, -7);
        });
    }), &got, sizeof got);
    assert_true(event_status(event) < 0);
    assert_int_equal(got, 1);
    OK(clReleaseEvent(event));
}

TEST(an_event_that_nobody_sets_fails_instead_of_hanging) {
    cl_int got;
    cl_event event = run_for_event(PRELUDE SOURCE(kernel void k(global int *out) {
        clk_event_t gate = create_user_event();
        AFTER(1, &gate, NULL, ^{ NOTE(1); });
        release_event(gate);
    }), &got, sizeof got);
    assert_true(event_status(event) < 0);
    assert_int_equal(got, 0);
    EXPECT_CONTAINS(last_error_reason(), "events which nothing is left to complete");
    OK(clReleaseEvent(event));
}

TEST(profiling_tells_the_end_from_the_completion) {
    cl_ulong got[3];
    cl_event event = run_for_event(PRELUDE SOURCE(kernel void k(global ulong *out) {
        clk_event_t child;
        AFTER(0, NULL, &child, ^{ AFTER(0, NULL, NULL, ^{ out[2] = 1; }); });
        capture_event_profiling_info(child, CLK_PROFILING_COMMAND_EXEC_TIME, out);
        release_event(child);
    }), got, sizeof got);
    cl_ulong end = INFO(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
    assert_true(got[2] && 0 < got[0] && got[0] < got[1]);
    assert_true(INFO(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START) <= end);
    assert_true(INFO(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_COMPLETE) >= end + got[1]);
    OK(clReleaseEvent(event));
}
