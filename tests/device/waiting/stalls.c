// Tests work-groups that spin until another group, another command or the host acts. The pool must add threads, so that
// they do not wait for ever.
#include "tests/harness/commands.h"

#include <unistd.h>

static size_t compute_units(void) { return DEVICE_INFO(cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS); }

static void expect_groups_to_meet(const char *wait, size_t groups) {
    cl_kernel kernel =
        kernel_for_test(free_later(format_text("kernel void k(volatile global uint *arrived, uint steps) {"
                                               "    local uint cell;"
                                               "    for (uint step = 1; step <= steps; step++) {"
                                               "        uint goal = step * get_num_groups(0);"
                                               "        if (!get_local_id(0)) atomic_inc(arrived);"
                                               "        %s;"
                                               "        barrier(CLK_GLOBAL_MEM_FENCE); } }",
                                               wait)),
                        "-cl-std=CL3.0");
    // Launches with nothing to do must not leave the next one short of threads.
    static const cl_uint steps[] = {0, 0, 0, 3, 0, 0, 1};
    for (size_t i = 0; i < COUNT(steps); i++) {
        cl_uint arrived;
        ARG(kernel, 1, steps[i]);
        run_kernel(kernel, 4 * groups, 4, &arrived, sizeof arrived);
        assert_int_equal(arrived, steps[i] * groups);
    }
}

static const char *const waits[] = {
    "if (!get_local_id(0)) while (atomic_add(arrived, 0) < goal)",
    "for (ulong polls = 0; *arrived < goal && polls < 1ul << 40; polls++)",
    "while (work_group_any(*arrived < goal))",
};

TEST(as_many_groups_as_compute_units_meet) {
    for (size_t i = 0; i < COUNT(waits); i++) expect_groups_to_meet(waits[i], compute_units());
}

TEST(more_groups_than_compute_units_meet) { expect_groups_to_meet(waits[0], compute_units() + 5); }

TEST(groups_that_run_in_lock_step_get_threads_too) {
    expect_groups_to_meet("volatile local uint *seen = &cell; *seen = 0;"
                          "if (!get_local_id(0)) { while (*arrived < goal); *seen = 1; }"
                          "if (!*seen) atomic_add(arrived, 1000)",
                          compute_units() + 2);
}

PROCESS_TEST(groups_meet_on_one_core, "WEFTCL_MAX_THREADS=1") {
    start_opencl();
    assert_int_equal(compute_units(), 1);
    expect_groups_to_meet(waits[0], 3);
    stop_opencl();
}

TEST(a_kernel_that_takes_every_core_lets_another_command_start) {
    cl_kernel waiter = kernel_for_test("kernel void k(volatile global uint *words) {"
                                       "    if (!get_local_id(0)) atomic_inc(words + 1); while (!*words); }",
                                       "");
    cl_kernel setter = kernel_for_test("kernel void k(volatile global uint *words, uint groups) {"
                                       "    while (words[1] < groups); *words = 7; }",
                                       "");
    cl_mem words = release_later(make_buffer(2 * sizeof(cl_uint), NULL));
    size_t group = 4, items = group * compute_units(), one = 1;
    ARG(waiter, 0, words);
    ARG(setter, 0, words);
    ARG(setter, 1, (cl_uint)compute_units());
    cl_command_queue other = make_queue(0);
    cl_event waited;
    OK(clEnqueueNDRangeKernel(queue, waiter, 1, NULL, &items, &group, 0, NULL, &waited));
    OK(clEnqueueNDRangeKernel(other, setter, 1, NULL, &one, NULL, 0, NULL, NULL));
    // The host polls instead of waiting, so that its own thread runs neither command.
    while (event_status(waited) > CL_COMPLETE) usleep(100);
    OK(clFinish(other));
    cl_uint got[2];
    read_buffer(words, got, sizeof got);
    assert_int_equal(got[0], 7);
    OK(clReleaseEvent(waited));
    OK(clReleaseCommandQueue(other));
}
