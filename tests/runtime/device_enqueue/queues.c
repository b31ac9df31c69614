// Tests device queues: how the host creates them, their limits, and the enqueues that they refuse.
#include "tests/harness/device_enqueue.h"

// The formatter would run the kernels' functions and blocks together.
// clang-format off

static cl_command_queue default_queue(void) {
    return INFO(cl_command_queue, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE_DEFAULT);
}

TEST(there_is_one_default_queue) {
    assert_null(default_queue());
    cl_command_queue first = make_device_queue(CL_QUEUE_ON_DEVICE_DEFAULT, 0), other = make_device_queue(0, 1000);
    assert_ptr_equal(default_queue(), first);
    assert_ptr_equal(make_device_queue(CL_QUEUE_ON_DEVICE_DEFAULT, 0), first);
    assert_int_equal(INFO(cl_uint, clGetCommandQueueInfo, first, CL_QUEUE_REFERENCE_COUNT), 2);
    assert_int_equal(INFO(cl_uint, clGetCommandQueueInfo, first, CL_QUEUE_SIZE),
                     DEVICE_INFO(cl_uint, CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE));
    assert_int_equal(INFO(cl_uint, clGetCommandQueueInfo, other, CL_QUEUE_SIZE), 1000);
    OK(clSetDefaultDeviceCommandQueue(context, device, other));
    assert_ptr_equal(default_queue(), other);
    OK(clReleaseCommandQueue(other));
    assert_null(default_queue());
    for (int i = 0; i < 2; i++) OK(clReleaseCommandQueue(first));
}

TEST(the_limits_hold) {
    cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, ON_DEVICE, CL_QUEUE_SIZE,
                                  DEVICE_INFO(cl_uint, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE) + 1, 0};
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateCommandQueueWithProperties, context, device, list);
    list[3]--;
    cl_uint most = DEVICE_INFO(cl_uint, CL_DEVICE_MAX_ON_DEVICE_QUEUES);
    cl_command_queue queues[most];
    for (cl_uint i = 0; i < most; i++) queues[i] = NEW(clCreateCommandQueueWithProperties, context, device, list);
    for (cl_uint i = 0; i < most; i++) OK(clReleaseCommandQueue(queues[i]));
}

TEST(neither_kind_of_queue_passes_for_the_other) {
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateCommandQueueWithProperties, context, device,
                   (cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE, 0});
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateCommandQueue, context, device, ON_DEVICE);
    cl_command_queue on_device = make_device_queue(0, 0);
    EXPECT(clEnqueueMarkerWithWaitList(on_device, 0, NULL, NULL), CL_INVALID_COMMAND_QUEUE);
    EXPECT(clFlush(on_device), CL_INVALID_COMMAND_QUEUE);
    EXPECT(clFinish(on_device), CL_INVALID_COMMAND_QUEUE);
    EXPECT(clSetDefaultDeviceCommandQueue(context, device, queue), CL_INVALID_COMMAND_QUEUE);
    cl_kernel kernel = build_kernel("kernel void k(queue_t q) {}", CL2);
    EXPECT(clSetKernelArg(kernel, 0, sizeof(cl_command_queue), &queue), CL_INVALID_DEVICE_QUEUE);
    EXPECT(clSetKernelArg(kernel, 0, sizeof(cl_int), &on_device), CL_INVALID_ARG_SIZE);
    OK(clReleaseKernel(kernel));
    OK(clReleaseCommandQueue(on_device));
}

static void run_with_queue(const char *source, const char *options, cl_uint queue_size, void *to, size_t size) {
    cl_command_queue on_device = make_device_queue(0, queue_size);
    cl_kernel kernel = build_kernel(source, options);
    ARG(kernel, 1, on_device);
    run_kernel(kernel, 1, 1, to, size);
    OK(clReleaseKernel(kernel));
    OK(clReleaseCommandQueue(on_device));
}

TEST(a_queue_fills_and_has_room_again_once_its_commands_start) {
    cl_int got[3];
    run_with_queue(SOURCE(
        int fill(queue_t q, global int *ran) {
            int count = 0;
            while (enqueue_kernel(q, 0, ndrange_1D(1), ^{ atomic_inc(ran); }) == CLK_SUCCESS) count++;
            return count;
        }
        kernel void k(global int *out, queue_t q) {
            enqueue_kernel(q, 0, ndrange_1D(1), ^{ out[1] = enqueue_kernel(q, 0, ndrange_1D(1), ^{}) == CLK_SUCCESS; });
            out[0] = fill(q, out + 2);
        }), CL2, 96 + 100 * 88, got, sizeof got);
    EXPECT_EACH(got, 3, i == 1 ? 1 : 100);
    EXPECT_CONTAINS(last_error_reason(), "an enqueue in kernel k failed: the queue is full");
}

TEST(a_refusal_names_its_cause_only_with_debug_information) {
    const char *source = SOURCE(kernel void k(global int *out, queue_t q) {
        void (^block)(void) = ^{ out[0] = 0; };
        clk_event_t none = CLK_NULL_EVENT, event;
        ndrange_t shapeless = ndrange_1D(1);
        shapeless.workDimension = 4;
        out[0] = enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), block);
        out[1] = enqueue_kernel(q, 0, shapeless, block);
        out[2] = enqueue_kernel(q, 0, ndrange_1D(10, 3), block);
        out[3] = enqueue_kernel(q, 0, ndrange_1D(1 << 20, 1 << 20), block);
        out[4] = enqueue_kernel(q, 0, ndrange_1D(ULONG_MAX, 2, 1), block);
        out[5] = enqueue_kernel(q, 0, ndrange_1D(1), 1, NULL, NULL, block);
        out[6] = enqueue_kernel(q, 0, ndrange_1D(1), 1, &none, NULL, block);
        out[7] = enqueue_marker(q, 0, NULL, &event);
        out[8] = enqueue_kernel(q, 0, ndrange_1D(1), ^(local void *p){}, 0u);
        out[9] = enqueue_kernel(q, 0, ndrange_1D(1), ^(local void *p){}, 1u << 30);
        out[10] = enqueue_kernel(q, 0, ndrange_1D(1), block);
    });
    const cl_int causes[] = {-102, -160, -160, -160, -160, -57, -57, -57, -51, -5, -161};
    cl_int got[COUNT(causes)];
    run_with_queue(source, CL2 " -cl-uniform-work-group-size -g", 16, got, sizeof got);
    EXPECT_EACH(got, COUNT(got), causes[i]);
    run_with_queue(source, CL2 " -cl-uniform-work-group-size", 16, got, sizeof got);
    bool implies_g = getenv("WEFTCL_DEBUG") || getenv("WEFTCL_CHECK");
    EXPECT_EACH(got, COUNT(got), implies_g ? causes[i] : -101);
}
