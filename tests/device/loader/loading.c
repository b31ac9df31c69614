// Tests the driver's own loader of kernels: what it links, what it does without, and what it tells perf.
#include "tests/harness/process.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static void expect_result(cl_kernel kernel, cl_uint wanted) {
    cl_uint got;
    run_kernel(kernel, 1, 1, &got, sizeof got);
    assert_int_equal(got, wanted);
}

// Pointers in data, zeroed data over several pages, and a copy for which the plain executor calls memcpy.
static void expect_linked_data(const char *options) {
    static const char source[] = SOURCE(
        global uint zeros[5000], first = 11, second = 31; global uint * global pointers[] = {&first, &second};
        constant uint table[] = {100, 200}; typedef struct { uint words[2000]; } Block;
        kernel void k(global uint * out) {
            *(global Block *)(zeros + 3000) = *(global Block *)zeros;
            *out = *pointers[*out + 1] + table[*out] + zeros[4999] + zeros[*out]++;
        });
    cl_kernel kernel = build_kernel(source, options);
    expect_result(kernel, 131);
    expect_result(kernel, 132);
    OK(clReleaseKernel(kernel));
}

TEST(data_is_linked_from_memory_and_from_a_file) {
    expect_linked_data("-cl-std=CL3.0");
    expect_linked_data("-cl-std=CL3.0 -g");
}

TEST(alignments_may_exceed_a_page) {
    static const char source[] = SOURCE(
        global uint variable __attribute__((aligned(1 << 20))) = 1;
        constant uint table[2] __attribute__((aligned(1 << 18))) = {2, 3}; volatile global ulong first, second;
        kernel void k(global uint * out) {
            first = (ulong)&variable, second = (ulong)table;
            *out = first % (1 << 20) + second % (1 << 18) + variable + table[*out];
        });
    expect_result(kernel_for_test(source, "-cl-std=CL3.0"), 3);
    expect_result(kernel_for_test(source, "-cl-std=CL3.0 -g"), 3);
}

// The pool loads a child kernel, while this thread only watches.
void run_in_constructor(void);
void run_in_constructor(void) {
    static const char source[] = SOURCE(kernel void k(global uint * out) {
        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{
          *out = fmod(*out + 17.0, 10.0);
        });
    });
    cl_kernel kernel = build_kernel(source, getenv("OPTIONS"));
    cl_mem out = make_buffer(sizeof(cl_uint), NULL);
    ARG(kernel, 0, out);
    cl_event event;
    OK(clEnqueueTask(queue, kernel, 0, NULL, &event));
    OK(clReleaseKernel(kernel));
    OK(clFlush(queue));
    AWAIT(event_status(event) <= CL_COMPLETE);
    cl_uint got;
    read_buffer(out, &got, sizeof got);
    assert_int_equal(got, 7);
    OK(clReleaseEvent(event));
    OK(clReleaseMemObject(out));
}

static void open_plug_in(void) {
    alarm(PATIENCE_SECONDS);
    start_opencl();
    const cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
        0};
    cl_command_queue device_queue = NEW(clCreateCommandQueueWithProperties, context, device, on_device);
    CHECK(dlopen(TEST_PLUG_IN, RTLD_NOW), "%s", dlerror());
    OK(clReleaseCommandQueue(device_queue));
}

PROCESS_TEST(a_constructor_may_wait_for_kernels, "OPTIONS=-cl-std=CL2.0") { open_plug_in(); }
PROCESS_TEST(a_constructor_may_wait_for_profiled_kernels, "OPTIONS=-cl-std=CL2.0 -g") { open_plug_in(); }
PROCESS_TEST(a_constructor_may_wait_for_debugged_kernels, "OPTIONS=-cl-std=CL2.0", "WEFTCL_DEBUG=1") { open_plug_in(); }
PROCESS_TEST(a_constructor_may_wait_for_checked_kernels, "OPTIONS=-cl-std=CL2.0", "WEFTCL_CHECK=1") { open_plug_in(); }

// The first run fills the cache, so the second tests the driver alone.
PROCESS_TEST(loading_needs_no_memory_file) {
    start_opencl();
    expect_linked_data("-cl-std=CL3.0");
    refuse_system_call(SYS_memfd_create, 0);
    expect_linked_data("-cl-std=CL3.0");
}

PROCESS_TEST(written_pages_may_be_barred_from_running) {
    start_opencl();
    refuse_system_call(SYS_mprotect, PROT_EXEC);
    refuse_system_call(SYS_mmap, PROT_EXEC | PROT_WRITE);
    expect_linked_data("-cl-std=CL3.0");
}

static char *perf_map_path(void) { return free_later(format_text("/tmp/perf-%d.map", getpid())); }

static void run_and_release(const char *name) {
    char *source = format_text("kernel void %s(global uint *out) { *out = 7; }", name);
    cl_kernel kernel = build_kernel(source, "");
    expect_result(kernel, 7);
    OK(clReleaseKernel(kernel));
    free(source);
}

PROCESS_TEST(perf_gets_no_map_unasked) {
    unlink(perf_map_path());
    start_opencl();
    run_and_release("first");
    assert_int_equal(access(perf_map_path(), F_OK), -1);
}

PROCESS_TEST(perfs_map_gives_each_kernel_its_own_addresses, "WEFTCL_PERF_MAP=1") {
    write_file(perf_map_path(), "1000 10 another compiler's\n");
    start_opencl();
    run_and_release("first");
    run_and_release("second");
    char *map = free_later(read_file(perf_map_path(), NULL));
    unlink(perf_map_path());
    EXPECT_CONTAINS(map, "1000 10 another compiler's\n");
    size_t starts[2], ends[2];
    for (size_t i = 0; i < 2; i++) {
        char *line = strstr(map, i ? " second\n" : " first\n");
        CHECK(line, "a kernel is missing from:\n%s", map);
        while (line[-1] != '\n') line--;
        starts[i] = strtoul(line, &line, 16);
        ends[i] = starts[i] + strtoul(line, NULL, 16);
        assert_true(ends[i] > starts[i]);
    }
    assert_true(ends[0] <= starts[1] || ends[1] <= starts[0]);
}

PROCESS_TEST(perfs_map_is_not_written_through_a_link, "WEFTCL_PERF_MAP=1") {
    char *other = free_later(format_text("%s/other", scratch_folder()));
    write_file(other, "");
    unlink(perf_map_path());
    assert_int_equal(symlink(other, perf_map_path()), 0);
    start_opencl();
    run_and_release("first");
    unlink(perf_map_path());
    assert_string_equal(free_later(read_file(other, NULL)), "");
}
