// Tests that each device has its own program-scope variables, however the program was made and its kernel is launched.
#include "tests/harness/programs.h"

#define CL2 "-cl-std=CL2.0"

enum { DEVICES = 3 };
static cl_device_id devices[DEVICES];
static cl_command_queue queues[DEVICES];

static cl_device_id part_of(cl_device_id whole) {
    cl_device_id part;
    cl_device_partition_property one_unit[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END,
                                               0};
    OK(clCreateSubDevices(whole, one_unit, 1, &part, NULL));
    return part;
}

static void release_devices(void *unused) {
    (void)unused;
    for (int d = 1; d < DEVICES; d++) {
        OK(clReleaseCommandQueue(queues[d]));
        OK(clReleaseDevice(devices[d]));
    }
}

// Gives the fixture a context of the root device and two sub-devices.
static void use_three_devices(void) {
    skip_on_one_core();
    stop_opencl();
    devices[0] = device;
    for (int d = 1; d < DEVICES; d++) devices[d] = part_of(device);
    context = NEW(clCreateContext, NULL, DEVICES, devices, NULL, NULL);
    for (int d = 0; d < DEVICES; d++) queues[d] = NEW(clCreateCommandQueueWithProperties, context, devices[d], NULL);
    queue = queues[0];
    dispose_later(release_devices, NULL);
}

static cl_program built(cl_program program, const char *options) {
    cl_int status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    CHECK(status == CL_SUCCESS, "clBuildProgram gave %d:\n%s", status, build_log(program));
    return program;
}

typedef void Launcher(cl_command_queue on, cl_kernel kernel);

static void launch_directly(cl_command_queue on, cl_kernel kernel) {
    OK(clEnqueueTask(on, kernel, 0, NULL, NULL));
    OK(clFinish(on));
}

static void launch_recorded(cl_command_queue on, cl_kernel kernel) {
    cl_command_buffer_khr commands = NEW(EXTENSION(clCreateCommandBufferKHR), 1, &on, NULL);
    OK(EXTENSION(clCommandNDRangeKernelKHR)(commands, NULL, NULL, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL,
                                            NULL));
    OK(EXTENSION(clFinalizeCommandBufferKHR)(commands));
    OK(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
    OK(clFinish(on));
    OK(EXTENSION(clReleaseCommandBufferKHR)(commands));
}

static cl_int count_on(cl_command_queue on, cl_program program, Launcher *launcher) {
    cl_kernel kernel = NEW(clCreateKernel, program, "k");
    cl_int count;
    cl_mem result = make_buffer(sizeof count, NULL);
    ARG(kernel, 0, result);
    launcher(on, kernel);
    read_buffer(result, &count, sizeof count);
    OK(clReleaseMemObject(result));
    OK(clReleaseKernel(kernel));
    return count;
}

// The program's kernel `k` counts on from 40. Releases the program.
static void expect_separate_counts(cl_program program, Launcher *launcher) {
    for (int round = 1; round <= 2; round++)
        for (int d = 0; d < DEVICES; d++) assert_int_equal(count_on(queues[d], program, launcher), 40 + round);
    OK(clReleaseProgram(program));
}

static const char counter[] = "global int count = 40; kernel void k(global int *out) { *out = ++count; }";
static const char pointing[] =
    "global int counts[2] = {0, 40}; global int *global pointer = &counts[1];"
    "kernel void k(global int *out) { atomic_inc(pointer); *out = atomic_or(counts + 1, 0); }";
static const char constructed[] = "int made; struct Counter { int count; Counter() : count(39 + ++made) {} } counter;"
                                  "kernel void k(global int *out) { *out = ++counter.count; }";

TEST(from_source) {
    use_three_devices();
    expect_separate_counts(built(load_program(counter), CL2), launch_directly);
    expect_separate_counts(
        built(load_program("kernel void k(global int *out) { static global int count = 40; *out = ++count; }"), CL2),
        launch_directly);
}

TEST(from_binaries) {
    use_three_devices();
    cl_program original = built(load_program(counter), CL2);
    size_t sizes[DEVICES];
    unsigned char *binaries[DEVICES];
    OK(clGetProgramInfo(original, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
    for (int d = 0; d < DEVICES; d++) binaries[d] = free_later(malloc(sizes[d]));
    OK(clGetProgramInfo(original, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL));
    OK(clReleaseProgram(original));
    cl_program loaded =
        NEW(clCreateProgramWithBinary, context, DEVICES, devices, sizes, (const unsigned char **)binaries, NULL);
    expect_separate_counts(built(loaded, ""), launch_directly);
}

TEST(from_a_link) {
    use_three_devices();
    cl_program objects[] = {load_program("global int count = 40;"),
                            load_program("extern global int count; kernel void k(global int *o) { *o = ++count; }")};
    for (size_t i = 0; i < COUNT(objects); i++)
        OK(clCompileProgram(objects[i], 0, NULL, CL2, 0, NULL, NULL, NULL, NULL));
    expect_separate_counts(NEW(clLinkProgram, context, 0, NULL, "", COUNT(objects), objects, NULL, NULL),
                           launch_directly);
    for (size_t i = 0; i < COUNT(objects); i++) OK(clReleaseProgram(objects[i]));
}

TEST(initial_pointers_stay_within_their_device) {
    use_three_devices();
    expect_separate_counts(built(load_program(pointing), CL2), launch_directly);
}

TEST(constructors_run_once_for_each_device) {
    use_three_devices();
    expect_separate_counts(built(load_program(constructed), "-cl-std=CLC++"), launch_directly);
    expect_separate_counts(built(load_program(constructed), "-cl-std=CLC++"), launch_recorded);
}

TEST(children_use_the_variables_of_their_parents_device) {
    use_three_devices();
    const char *source = "global int count = 40; kernel void k(global int *out) {"
                         "enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *out = ++count; }); }";
    cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
        0};
    cl_command_queue defaults[DEVICES];
    for (int d = 0; d < DEVICES; d++)
        defaults[d] = NEW(clCreateCommandQueueWithProperties, context, devices[d], on_device);
    expect_separate_counts(built(load_program(source), CL2), launch_directly);
    for (int d = 0; d < DEVICES; d++) OK(clReleaseCommandQueue(defaults[d]));
}

TEST(queues_of_one_device_share_them_until_the_next_build) {
    cl_program program = build_program(counter, CL2);
    cl_command_queue other = NEW(clCreateCommandQueueWithProperties, context, device, NULL);
    assert_int_equal(count_on(queue, program, launch_directly), 41);
    assert_int_equal(count_on(other, program, launch_recorded), 42);
    assert_int_equal(count_on(other, built(program, CL2), launch_directly), 41);
    OK(clReleaseCommandQueue(other));
    OK(clReleaseProgram(program));
}

// A device from cl_ext_device_fission uses the program of its parent. Each is released before the next is made, which
// may then have the same address.
TEST(devices_from_fission_have_their_own) {
    skip_on_one_core();
    cl_program program = build_program(counter, CL2);
    cl_device_partition_property_ext first_core[] = {CL_DEVICE_PARTITION_BY_NAMES_EXT, 0,
                                                     CL_PARTITION_BY_NAMES_LIST_END_EXT, 0};
    for (int round = 1; round <= 3; round++) {
        cl_device_id part;
        OK(EXTENSION(clCreateSubDevicesEXT)(device, first_core, 1, &part, NULL));
        cl_command_queue own = NEW(clCreateCommandQueueWithProperties, context, part, NULL);
        assert_int_equal(count_on(own, program, launch_directly), 41);
        assert_int_equal(count_on(queue, program, launch_directly), 40 + round);
        OK(clReleaseCommandQueue(own));
        OK(clReleaseDevice(part));
    }
    OK(clReleaseProgram(program));
}

PROCESS_TEST(in_check_mode, "WEFTCL_CHECK=1", "WEFTCL_ON_FAULT=fail") {
    start_opencl();
    if (DEVICE_INFO(cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS) < 2) skip_own_process("one core cannot be divided");
    use_three_devices();
    expect_separate_counts(built(load_program(pointing), CL2), launch_directly);
    expect_separate_counts(built(load_program(constructed), "-cl-std=CLC++"), launch_directly);
}
