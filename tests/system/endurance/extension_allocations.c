// Tests running out of memory in command buffers, unified memory, pipes, child kernels and captures. Each of the
// driver's allocations fails in turn, as harness/allocation_failures.h explains.
#include "tests/system/endurance/harness/allocation_failures.h"

#include <unistd.h>

enum { ITEMS = 64 };

static const char source[] = SOURCE(
    kernel void set(global uint *words, uint first) { words[get_global_id(0)] = first + get_global_id(0); }

    kernel void relay(global uint *words, write_only pipe uint packets) { *words = write_pipe(packets, words) + 7; }

    kernel void spawn(global uint *words) {
        words[0] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{
          words[1] = 8;
        });
    });

static cl_kernel make_kernel(const char *name) {
    cl_program program = RETRY_NEW(clCreateProgramWithSource, context, 1, &(const char *){source}, NULL);
    RETRY(try_build(program, "-cl-std=CL3.0"));
    cl_kernel kernel = RETRY_NEW(clCreateKernel, program, name);
    OK(clReleaseProgram(program));
    return kernel;
}

static cl_uint *make_words(cl_kernel kernel) {
    cl_uint *words = RETRY_NEW(EXTENSION(clSharedMemAllocINTEL), context, device, NULL, ITEMS * sizeof *words, 0);
    RETRY(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, 0, words));
    return words;
}

static void release(cl_kernel kernel, cl_uint *words) {
    RETRY(EXTENSION(clMemBlockingFreeINTEL)(context, words));
    OK(clReleaseKernel(kernel));
}

static void record_update_and_replay(void) {
    cl_kernel kernel = make_kernel("set");
    cl_uint *words = make_words(kernel), first = 1;
    ARG(kernel, 1, first);
    const cl_command_buffer_properties_khr properties[] = {CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR,
                                                           0};
    cl_command_buffer_khr commands = RETRY_NEW(EXTENSION(clCreateCommandBufferKHR), 1, &queue, properties);
    cl_sync_point_khr filled;
    cl_mutable_command_khr launch;
    RETRY(EXTENSION(clCommandSVMMemFillKHR)(commands, NULL, NULL, words, "", 1, sizeof *words, 0, NULL, &filled, NULL));
    RETRY(EXTENSION(clCommandNDRangeKernelKHR)(commands, NULL, NULL, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 1,
                                               &filled, NULL, &launch));
    RETRY(EXTENSION(clFinalizeCommandBufferKHR)(commands));
    RETRY_COMMAND(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
    EXPECT_EACH(words, ITEMS, 1 + i);

    first = 2;
    cl_mutable_dispatch_arg_khr argument = {1, sizeof first, &first};
    const void *change = &(cl_mutable_dispatch_config_khr){launch, .num_args = 1, .arg_list = &argument};
    cl_command_buffer_update_type_khr type = CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR;
    RETRY(EXTENSION(clUpdateMutableCommandsKHR)(commands, 1, &type, &change));
    RETRY_COMMAND(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
    EXPECT_EACH(words, ITEMS, 2 + i);
    OK(EXTENSION(clReleaseCommandBufferKHR)(commands));
    release(kernel, words);
}

PROCESS_TEST(command_buffers) { fail_each_allocation(record_update_and_replay); }

static void write_to_a_pipe(void) {
    cl_kernel kernel = make_kernel("relay");
    cl_uint *words = make_words(kernel);
    cl_mem pipe = RETRY_NEW(clCreatePipe, context, 0, sizeof *words, 4, NULL);
    ARG(kernel, 1, pipe);
    RETRY_COMMAND(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    assert_int_equal(*words, 7);
    OK(clReleaseMemObject(pipe));
    release(kernel, words);
}

PROCESS_TEST(pipes) { fail_each_allocation(write_to_a_pipe); }

// A failed allocation may be reported to the kernel, through enqueue_kernel, instead of to the host.
static cl_int run_parent_kernel(cl_kernel kernel, const cl_uint *words) {
    cl_int result = finished(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    return result || !words[0] ? result : CL_OUT_OF_RESOURCES;
}

static void enqueue_a_child(void) {
    cl_kernel kernel = make_kernel("spawn");
    cl_uint *words = make_words(kernel);
    const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT,
        0};
    cl_command_queue on_device = RETRY_NEW(clCreateCommandQueueWithProperties, context, device, properties);
    words[1] = 0;
    RETRY(run_parent_kernel(kernel, words));
    assert_int_equal(words[1], 8);
    OK(clReleaseCommandQueue(on_device));
    release(kernel, words);
}

PROCESS_TEST(child_kernels) { fail_each_allocation(enqueue_a_child); }

static void launch_while_capturing(void) {
    cl_kernel kernel = make_kernel("set");
    cl_uint *words = make_words(kernel);
    ARG(kernel, 1, (cl_uint)3);
    RETRY_COMMAND(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL));
    EXPECT_EACH(words, ITEMS, 3 + i);
    release(kernel, words);
}

PROCESS_TEST(captures, "WEFTCL_CAPTURE=.", "WEFTCL_CAPTURE_LAUNCHES=1-") {
    assert_int_equal(chdir(scratch_folder()), 0);
    fail_each_allocation(launch_while_capturing);
}
