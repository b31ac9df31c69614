// Tests builds that run in the background: a call that needs the result must wait for the build in progress.
#include "tests/harness/process.h"
#include "tests/harness/programs.h"

#include <stdatomic.h>

static atomic_int callbacks_due;

static void CL_CALLBACK count_callback(cl_program program, void *unused) {
    (void)program, (void)unused;
    callbacks_due--;
}

static void finish_with(void *program) {
    AWAIT(!callbacks_due);
    OK(clReleaseProgram(program));
}

// No two sources are the same, so each misses the cache and its build takes far longer than the next call.
static cl_program load_new(const char *source) {
    static int count;
    return dispose_later(finish_with, load_program(free_later(format_text("%s // %d", source, count++))));
}

static cl_program start_build(const char *source, const char *options) {
    cl_program program = load_new(source);
    callbacks_due++;
    OK(clBuildProgram(program, 0, NULL, options, count_callback, NULL));
    return program;
}

TEST(kernels_are_made_once_the_build_is_over) {
    expect_ramp(start_build(RAMP("i * 2"), ""), 2);
    cl_uint count = 0;
    OK(clCreateKernelsInProgram(start_build(RAMP("i"), ""), 0, NULL, &count));
    assert_int_equal(count, 1);
    cl_program failing = start_build(RAMP("unknown"), "");
    EXPECT_REFUSED(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel, failing, "k");
    assert_int_equal(status_of(failing), CL_BUILD_ERROR);
}

TEST(queries_give_the_outcome) {
    assert_int_equal(INFO(size_t, clGetProgramInfo, start_build(RAMP("i"), ""), CL_PROGRAM_NUM_KERNELS), 1);
    cl_program named = start_build(RAMP("i"), "");
    assert_string_equal(free_later(INFO_TEXT(clGetProgramInfo, named, CL_PROGRAM_KERNEL_NAMES)), "k");
    assert_int_equal(binary_type_of(start_build(RAMP("i"), "")), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    EXPECT_CONTAINS(free_later(build_log(start_build(RAMP("unknown"), ""))), "undeclared identifier 'unknown'");

    size_t size;
    unsigned char *binary = free_later(binary_of(start_build(RAMP("i * 3"), ""), &size));
    cl_program loaded = dispose_later(finish_with, load_binary(binary, size));
    callbacks_due++;
    OK(clBuildProgram(loaded, 0, NULL, "", count_callback, NULL));
    expect_ramp(loaded, 3);
}

TEST(a_second_build_follows_the_first) {
    cl_program program = start_build(RAMP("i * FACTOR"), "-DFACTOR=2");
    OK(try_build(program, "-DFACTOR=3"));
    expect_ramp(program, 3);
    program = start_build(RAMP("i"), "");
    OK(clCompileProgram(program, 0, NULL, "", 0, NULL, NULL, NULL, NULL));
    assert_int_equal(binary_type_of(program), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
}

TEST(a_link_waits_for_its_inputs) {
    cl_program objects[] = {load_new("uint scale(uint);" RAMP("scale(i)")),
                            load_new("uint scale(uint x) { return 7 * x; }")};
    callbacks_due += COUNT(objects) + 1;
    for (size_t i = 0; i < COUNT(objects); i++)
        OK(clCompileProgram(objects[i], 0, NULL, "", 0, NULL, NULL, count_callback, NULL));
    cl_program linked = NEW(clLinkProgram, context, 0, NULL, "", COUNT(objects), objects, count_callback, NULL);
    expect_ramp(dispose_later(finish_with, linked), 7);
}

static void CL_CALLBACK build_again_and_run(cl_program program, void *unused) {
    OK(try_build(program, "-DFACTOR=5"));
    expect_ramp(program, 5);
    count_callback(program, unused);
}

TEST(a_callback_can_use_its_own_program) {
    callbacks_due++;
    OK(clBuildProgram(load_new(RAMP("i * FACTOR")), 0, NULL, "-DFACTOR=4", build_again_and_run, NULL));
}

static void CL_CALLBACK ask_for_binaries(const char *reason, const void *details, size_t size, void *program) {
    (void)reason, (void)details, (void)size;
    size_t sizes[2];
    OK(clGetProgramInfo(*(cl_program *)program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
    callbacks_due--;
}

// The devices have different binaries, so the build has a step for each, and both steps fail.
TEST(the_contexts_callback_can_ask_about_all_devices_of_a_failing_build) {
    skip_on_one_core();
    cl_device_id parts[2];
    cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 1,
                                             CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    OK(clCreateSubDevices(device, halves, COUNT(parts), parts, NULL));
    size_t sizes[2];
    const unsigned char *binaries[] = {free_later(binary_of(start_build(RAMP("1"), ""), &sizes[0])),
                                       free_later(binary_of(start_build(RAMP("2"), ""), &sizes[1]))};
    cl_program program;
    cl_context both = NEW(clCreateContext, NULL, COUNT(parts), parts, ask_for_binaries, &program);
    program = NEW(clCreateProgramWithBinary, both, COUNT(parts), parts, sizes, binaries, NULL);
    callbacks_due += COUNT(parts);
    EXPECT(clBuildProgram(program, 0, NULL, "-no-such-option", NULL, NULL), CL_INVALID_BUILD_OPTIONS);
    finish_with(program);
    OK(clReleaseContext(both));
    for (size_t i = 0; i < COUNT(parts); i++) OK(clReleaseDevice(parts[i]));
}
