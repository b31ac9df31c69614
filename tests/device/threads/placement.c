// Tests how many threads the driver starts and where it lets them run, on pretended machines and under limits.
#include "tests/harness/commands.h"
#include "tests/harness/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

static cpu_set_t mask_of(int thread) {
    cpu_set_t mask;
    assert_int_equal(sched_getaffinity(thread, sizeof mask, &mask), 0);
    return mask;
}

// Each group waits for all the others, so each has a thread.
static void run_groups_at_once(size_t count) {
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(volatile global uint * arrived) {
                                        if (!get_local_id(0)) atomic_inc(arrived);
                                        while (*arrived < get_num_groups(0)) {
                                        }
                                    }),
                                    "");
    cl_uint arrived;
    run_kernel(kernel, count * 256, 256, &arrived, sizeof arrived);
    assert_int_equal(arrived, count);
    OK(clReleaseKernel(kernel));
}

static int threads_on_socket[2];

static void count_by_socket(int thread) {
    cpu_set_t mask = mask_of(thread);
    for (int socket = 0; socket < 2; socket++) {
        cpu_set_t cores;
        CPU_ZERO(&cores);
        for (int core = 0; core < 16; core++)
            if (core % 8 / 4 == socket) CPU_SET(core, &cores);
        threads_on_socket[socket] += CPU_EQUAL(&mask, &cores);
    }
}

// The thread that launches takes the place of one on the first socket.
static bool sockets_are_full(void) {
    threads_on_socket[0] = threads_on_socket[1] = 0;
    each_worker(count_by_socket);
    return threads_on_socket[0] == 7 && threads_on_socket[1] == 8;
}

PROCESS_TEST(helpers_keep_to_their_sockets) {
    start_opencl_on_machine(16, TWO_SOCKETS);
    run_groups_at_once(16);
    AWAIT(sockets_are_full());
}

PROCESS_TEST(fewer_threads_than_cores_are_left_to_the_system, "WEFTCL_MAX_THREADS=8") {
    start_opencl_on_machine(16, TWO_SOCKETS);
    run_groups_at_once(8);
    each_worker(count_by_socket);
    assert_int_equal(threads_on_socket[0] + threads_on_socket[1], 0);
}

static cpu_set_t new_mask;
static int strays;

static void count_stray(int thread) {
    cpu_set_t mask = mask_of(thread);
    strays += !CPU_EQUAL(&mask, &new_mask);
}

static bool all_have_moved(void) {
    OK(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
    strays = 0;
    return each_worker(count_stray) >= 4 && !strays;
}

// The helpers sleep meanwhile, so they cannot be the ones to notice.
PROCESS_TEST(threads_follow_the_mask_when_it_narrows_or_moves) {
    start_opencl_on_machine(4, NULL);
    for (int core = 1; core < 8; core += 5) {
        run_groups_at_once(4);
        CPU_ZERO(&new_mask);
        CPU_SET(core, &new_mask);
        assert_int_equal(sched_setaffinity(0, sizeof new_mask, &new_mask), 0);
        AWAIT(all_have_moved());
    }
}

static void run_ramp(size_t items, cl_uint rounds) {
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(volatile global uint * out, uint rounds) {
                                        for (uint i = 0; i <= rounds; i++) out[get_global_id(0)] = i * get_global_id(0);
                                    }),
                                    "");
    ARG(kernel, 1, rounds);
    cl_uint *sums = malloc(items * sizeof *sums);
    run_kernel(kernel, items, 0, sums, items * sizeof *sums);
    EXPECT_EACH(sums, items, i * rounds);
    free(sums);
    OK(clReleaseKernel(kernel));
}

PROCESS_TEST(a_brief_launch_starts_no_thread) {
    start_opencl_on_machine(256, NULL);
    cl_kernel kernel = kernel_for_test("kernel void k(global uint *count) { count[get_global_id(0)]++; }", "");
    cl_mem counts = release_later(make_buffer(64 * sizeof(cl_uint), NULL));
    ARG(kernel, 0, counts);
    for (int i = 0; i < 100; i++) OK(try_launch(kernel, (Range){.global = {64}}));
    assert_int_equal(first_word(counts), 100);
    assert_int_equal(each_worker(NULL), 0);
}

static void set_limit(int resource, rlim_t value) {
    assert_int_equal(setrlimit(resource, &(struct rlimit){value, value}), 0);
}

PROCESS_TEST(threads_leave_the_host_its_address_space, "WEFTCL_TUNING=off") {
    set_limit(RLIMIT_AS, 1 << 30);
    start_opencl_on_machine(64, NULL);
    run_ramp(1 << 16, 2000);
    AWAIT(each_worker(NULL) > 1); // a thread gets its name only once it runs
    void *volatile block = malloc(700 << 20);
    assert_non_null(block);
    free(block);
}

// A forked child begins with no threads, and finds the kernel in the cache.
static bool keeps_to_half_of_the_limit(void) {
    set_limit(RLIMIT_NPROC, 12);
    run_ramp(1 << 16, 2000);
    return each_worker(NULL) <= 6;
}

PROCESS_TEST(threads_take_at_most_half_of_a_limit_on_their_number, "WEFTCL_TUNING=off") {
    start_opencl_on_machine(64, NULL);
    run_ramp(1 << 16, 0);
    expect_in_child(keeps_to_half_of_the_limit);
}
