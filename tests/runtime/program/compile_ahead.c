// Tests which kernels are compiled ahead of their launches, by the spans of the trace.
#include "tests/harness/process.h"
#include "tests/harness/programs.h"

enum { KERNELS = 16, ITEMS = 64 };

static cl_kernel kernels[KERNELS];

static void create_kernels(unsigned count) {
    trace_in_scratch_folder();
    start_opencl();
    char *source = strdup("");
    for (unsigned i = 0; i < KERNELS; i++)
        source = format_text("%s kernel void k%u(global uint *a) { a[get_global_id(0)] = %u; }",
                             (char *)free_later(source), i, i);
    cl_program program = build_program(free_later(source), "");
    for (unsigned i = 0; i < count; i++) kernels[i] = NEW(clCreateKernel, program, free_later(format_text("k%u", i)));
    OK(clReleaseProgram(program));
}

static void expect_launch(unsigned index) {
    cl_uint got[ITEMS];
    run_kernel(kernels[index], ITEMS, ITEMS, got, sizeof got);
    EXPECT_EACH(got, ITEMS, index);
}

static size_t compilations(unsigned index) { return count_spans("build", free_later(format_text("k%u", index))); }

static void require_two_cores(void) {
    cl_uint units;
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    if (units < 2) skip();
}

PROCESS_TEST(the_next_kernel_is_compiled_once_and_early, "WEFTCL_MAX_THREADS=2") {
    create_kernels(2);
    require_two_cores();
    expect_launch(0);
    AWAIT(compilations(1) == 1);
    expect_launch(1);
    assert_int_equal(compilations(1), 1);
    assert_int_equal(count_spans("cache hit", "k1"), 1);
}

PROCESS_TEST(a_kernel_that_was_never_created_is_not) {
    create_kernels(1);
    expect_launch(0);
    assert_int_equal(compilations(1), 0);
}

PROCESS_TEST(nor_is_any_without_a_core_to_spare, "WEFTCL_MAX_THREADS=1") {
    create_kernels(2);
    expect_launch(0);
    expect_launch(1);
    assert_int_equal(count_spans("cache hit", "k1"), 0);
}

PROCESS_TEST(guessing_stops_when_it_is_never_right, "WEFTCL_MAX_THREADS=2") {
    create_kernels(KERNELS);
    require_two_cores();
    for (unsigned i = 0; i < KERNELS; i += 2) expect_launch(i);
    AWAIT(compilations(1) == 1);
    assert_int_equal(compilations(KERNELS - 3), 0);
}
