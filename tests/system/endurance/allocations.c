// Tests running out of memory: each of the driver's allocations fails in turn, in all that a typical program does.
// harness/allocation_failures.h explains the method.
#include "tests/system/endurance/harness/allocation_failures.h"

#include <semaphore.h>
#include <unistd.h>

enum { ITEMS = 256, GROUP = 16 };

static void expect_words(cl_mem buffer, cl_uint first, cl_uint step) {
    cl_uint got[ITEMS];
    RETRY(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));
    EXPECT_EACH(got, ITEMS, first + i * step);
}

static void CL_CALLBACK count_call(void *counter) { ++**(int **)counter; }

static void use_devices(void) {
    RETRY(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    cl_ulong cache_size;
    RETRY(clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, sizeof cache_size, &cache_size, NULL));
    cl_device_id part = device;
    const cl_device_partition_property one_core[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
    if (DEVICE_INFO(cl_uint, CL_DEVICE_PARTITION_MAX_SUB_DEVICES) > 1)
        RETRY(clCreateSubDevices(device, one_core, 1, &part, NULL));
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    context = RETRY_NEW(clCreateContext, properties, 2, (cl_device_id[]){device, part}, NULL, NULL);
    queue = RETRY_NEW(clCreateCommandQueueWithProperties, context, part,
                      (cl_queue_properties[]){CL_QUEUE_PROPERTIES, 0, 0});
    int calls = 0, *counter = &calls;
    RETRY_COMMAND(clEnqueueNativeKernel(queue, count_call, &counter, sizeof counter, 0, NULL, NULL, 0, NULL, NULL));
    assert_int_equal(calls, 1);
    stop_opencl();
    OK(clReleaseDevice(part));
}

PROCESS_TEST(devices_contexts_and_queues) { fail_each_allocation_from_the_start(use_devices); }

static void CL_CALLBACK ignore_memory(cl_mem memory, void *data) { (void)memory, (void)data; }

static void use_buffers(void) {
    const size_t size = ITEMS * sizeof(cl_uint), origin[3] = {0}, region[] = {size / 4, 4, 1};
    cl_mem large = RETRY_NEW(clCreateBuffer, context, 0, 4 << 20, NULL);
    cl_mem part = RETRY_NEW(clCreateSubBuffer, large, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){4096, size});
    cl_mem small = RETRY_NEW(clCreateBufferWithProperties, context, (cl_mem_properties[]){0}, 0, size, NULL);
    RETRY(clSetMemObjectDestructorCallback(small, ignore_memory, NULL));
    RETRY_COMMAND(clEnqueueFillBuffer(queue, large, &(cl_uint){7}, sizeof(cl_uint), 0, 4 << 20, 0, NULL, NULL));
    RETRY_COMMAND(clEnqueueCopyBufferRect(queue, part, small, origin, origin, region, 0, 0, 0, 0, 0, NULL, NULL));
    expect_words(small, 7, 0);
    cl_uint *words = RETRY_NEW(clEnqueueMapBuffer, queue, part, CL_TRUE, CL_MAP_WRITE, 0, size, 0, NULL, NULL);
    for (cl_uint i = 0; i < ITEMS; i++) words[i] = i;
    RETRY_COMMAND(clEnqueueUnmapMemObject(queue, part, words, 0, NULL, NULL));
    assert_int_equal(INFO(cl_uint, clGetMemObjectInfo, part, CL_MEM_MAP_COUNT), 0);
    RETRY_COMMAND(clEnqueueCopyBuffer(queue, part, small, 0, 0, size, 0, NULL, NULL));
    expect_words(small, 0, 1);
    const cl_mem all[] = {large, part, small};
    RETRY_COMMAND(clEnqueueMigrateMemObjects(queue, COUNT(all), all, 0, 0, NULL, NULL));
    for (size_t i = 0; i < COUNT(all); i++) OK(clReleaseMemObject(all[i]));
}

PROCESS_TEST(buffers) { fail_each_allocation(use_buffers); }

static void use_images(void) {
    const cl_image_format format = {CL_R, CL_UNSIGNED_INT32};
    const size_t origin[3] = {0}, region[] = {GROUP, ITEMS / GROUP, 1};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, .image_width = region[0], .image_height = region[1]};
    cl_mem image = RETRY_NEW(clCreateImage, context, 0, &format, &shape, NULL);
    cl_mem buffer = shape.buffer = RETRY_NEW(clCreateBuffer, context, 0, ITEMS * sizeof(cl_uint), NULL);
    cl_mem view = RETRY_NEW(clCreateImage, context, 0, &format, &shape, NULL);
    cl_sampler sampler = RETRY_NEW(clCreateSamplerWithProperties, context,
                                   (cl_sampler_properties[]){CL_SAMPLER_NORMALIZED_COORDS, 0, 0});
    RETRY_COMMAND(clEnqueueFillImage(queue, image, (cl_uint[4]){9}, origin, region, 0, NULL, NULL));
    RETRY_COMMAND(clEnqueueCopyImage(queue, image, view, origin, origin, region, 0, NULL, NULL));
    expect_words(buffer, 9, 0);
    size_t pitch;
    cl_uint *pixels =
        RETRY_NEW(clEnqueueMapImage, queue, image, CL_TRUE, CL_MAP_READ, origin, region, &pitch, NULL, 0, NULL, NULL);
    assert_int_equal(*pixels, 9);
    RETRY_COMMAND(clEnqueueUnmapMemObject(queue, image, pixels, 0, NULL, NULL));
    OK(clReleaseSampler(sampler));
    const cl_mem all[] = {image, buffer, view};
    for (size_t i = 0; i < COUNT(all); i++) OK(clReleaseMemObject(all[i]));
}

PROCESS_TEST(images) { fail_each_allocation(use_images); }

static void use_shared_memory(void) {
    const size_t size = ITEMS * sizeof(cl_uint);
    void *blocks[3];
    for (size_t i = 0; i < COUNT(blocks); i++)
        RETRY((blocks[i] = clSVMAlloc(context, 0, size, 0)) ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY);
    RETRY_COMMAND(clEnqueueSVMMemFill(queue, blocks[0], &(cl_uint){5}, sizeof(cl_uint), size, 0, NULL, NULL));
    RETRY_COMMAND(clEnqueueSVMMemcpy(queue, CL_FALSE, blocks[1], blocks[0], size, 0, NULL, NULL));
    RETRY(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, blocks[1], size, 0, NULL, NULL));
    EXPECT_EACH((cl_uint *)blocks[1], ITEMS, 5);
    RETRY_COMMAND(clEnqueueSVMUnmap(queue, blocks[1], 0, NULL, NULL));
    RETRY_COMMAND(clEnqueueSVMFree(queue, 2, blocks, NULL, NULL, 0, NULL, NULL));
    clSVMFree(context, blocks[2]);
}

PROCESS_TEST(shared_virtual_memory) { fail_each_allocation(use_shared_memory); }

static void CL_CALLBACK post_for_event(cl_event event, cl_int status, void *semaphore) {
    (void)event, (void)status;
    sem_post(semaphore);
}

static void use_events(void) {
    static sem_t called;
    sem_init(&called, false, 0);
    cl_command_queue other = RETRY_NEW(clCreateCommandQueue, context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event events[3] = {RETRY_NEW(clCreateUserEvent, context)};
    RETRY(clEnqueueBarrierWithWaitList(other, 1, &events[0], &events[1]));
    RETRY(clEnqueueMarkerWithWaitList(queue, 2, events, &events[2]));
    RETRY(clSetEventCallback(events[2], CL_COMPLETE, post_for_event, &called));
    assert_true(event_status(events[2]) > CL_COMPLETE);
    RETRY(clSetUserEventStatus(events[0], CL_COMPLETE));
    RETRY(clWaitForEvents(COUNT(events), events));
    sem_wait(&called);
    for (size_t i = 0; i < COUNT(events); i++) OK(clReleaseEvent(events[i]));
    OK(clReleaseCommandQueue(other));
}

PROCESS_TEST(events) { fail_each_allocation(use_events); }

static const char options[] = "-cl-std=CL3.0 -I .",
                  source[] = "#include \"factor.h\"\n" SOURCE(global uint base = 1;

                                                              kernel void k(global uint *o, local uint *own) {
                                                                  own[get_local_id(0)] = FACTOR * get_global_id(0);
                                                                  barrier(CLK_LOCAL_MEM_FENCE);
                                                                  o[get_global_id(0)] =
                                                                      base + own[get_local_id(0) ^ 1] +
                                                                      (get_local_id(0) & 1 ? FACTOR : -FACTOR);
                                                              });

static void enter_scratch_folder(void) {
    assert_int_equal(chdir(scratch_folder()), 0);
    write_file("factor.h", "#define FACTOR 3\n");
}

static cl_program load_source(const char *text) {
    return RETRY_NEW(clCreateProgramWithSource, context, 1, &text, NULL);
}

static void launch_and_release(cl_program program) {
    cl_kernel original;
    RETRY(clCreateKernelsInProgram(program, 1, &original, NULL));
    cl_mem buffer = RETRY_NEW(clCreateBuffer, context, 0, ITEMS * sizeof(cl_uint), NULL);
    RETRY(clSetKernelArg(original, 0, sizeof buffer, &buffer));
    RETRY(clSetKernelArg(original, 1, GROUP * sizeof(cl_uint), NULL));
    cl_kernel kernel = RETRY_NEW(clCloneKernel, original);
    RETRY_COMMAND(try_launch(kernel, (Range){.global = {ITEMS}, .local = {GROUP}}));
    expect_words(buffer, 1, 3);
    OK(clReleaseMemObject(buffer));
    OK(clReleaseKernel(kernel));
    OK(clReleaseKernel(original));
    OK(clReleaseProgram(program));
}

static void build_and_launch(void) {
    cl_program program = load_source(source);
    RETRY(try_build(program, options));
    launch_and_release(program);
}

static void run_with_warm_cache(void (*scenario)(void)) {
    enter_scratch_folder();
    start_opencl();
    scenario();
    stop_opencl();
    fail_each_allocation(scenario);
}

PROCESS_TEST(launches) { run_with_warm_cache(build_and_launch); }

PROCESS_TEST(launches_on_the_plain_executor, "WEFTCL_EXECUTOR=plain") { run_with_warm_cache(build_and_launch); }

PROCESS_TEST(launches_in_check_mode, "WEFTCL_CHECK=1") { run_with_warm_cache(build_and_launch); }

PROCESS_TEST(launches_with_a_trace, "WEFTCL_TRACE=trace.json") { run_with_warm_cache(build_and_launch); }

// Each run asks the compiler, and stores its answer in a cache that is soon full.
static void build_new_programs(void) {
    static int run;
    char *good = format_text("kernel void k%d() {}", run++);
    cl_program programs[] = {load_source(good), load_source("#error as expected")};
    RETRY(try_build(programs[0], NULL));
    cl_int result;
    RETRY((result = try_build(programs[1], NULL)) == CL_BUILD_PROGRAM_FAILURE ? CL_SUCCESS : result);
    char *log = build_log(programs[1]);
    EXPECT_CONTAINS(log, "as expected");
    free(log);
    free(good);
    for (size_t i = 0; i < COUNT(programs); i++) OK(clReleaseProgram(programs[i]));
}

PROCESS_TEST(builds_that_miss_the_cache, "WEFTCL_CACHE_SIZE=16K") { fail_each_allocation(build_new_programs); }

static void CL_CALLBACK post_for_program(cl_program program, void *semaphore) {
    (void)program;
    sem_post(semaphore);
}

// A build in the background cannot return an error code, so its log must say why it failed.
static cl_int build_in_background(cl_program program) {
    static sem_t built;
    sem_init(&built, false, 0);
    cl_int result = clBuildProgram(program, 0, NULL, options, post_for_program, &built);
    if (result) return result;
    sem_wait(&built);
    if (INFO(cl_build_status, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS) == CL_BUILD_SUCCESS)
        return CL_SUCCESS;
    char *log = build_log(program);
    EXPECT_CONTAINS(log, "out of memory");
    free(log);
    return CL_OUT_OF_HOST_MEMORY;
}

static cl_int link_one(cl_program object, cl_program *linked) {
    cl_int result;
    *linked = clLinkProgram(context, 0, NULL, NULL, 1, &object, NULL, NULL, &result);
    if (result && *linked) OK(clReleaseProgram(*linked));
    return result;
}

static void link_and_store(void) {
    cl_program header = load_source("#define FACTOR 3"), object = load_source(source), linked;
    RETRY(clCompileProgram(object, 0, NULL, "-cl-std=CL3.0", 1, &header, &(const char *){"factor.h"}, NULL, NULL));
    RETRY(link_one(object, &linked));
    char names[8];
    RETRY(clGetProgramInfo(linked, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL));
    assert_string_equal(names, "k");
    size_t size;
    RETRY(clGetProgramInfo(linked, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *bytes = malloc(size);
    RETRY(clGetProgramInfo(linked, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    cl_program loaded =
        RETRY_NEW(clCreateProgramWithBinary, context, 1, &device, &size, (const unsigned char **)&bytes, NULL);
    free(bytes);
    RETRY(build_in_background(loaded));
    launch_and_release(loaded);
    const cl_program rest[] = {header, object, linked};
    for (size_t i = 0; i < COUNT(rest); i++) OK(clReleaseProgram(rest[i]));
}

PROCESS_TEST(links_and_binaries) { run_with_warm_cache(link_and_store); }
