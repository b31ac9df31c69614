// Tests that the largest work-groups and buffers which the device and a kernel report can really be used.
#include "tests/system/guest/harness/guest.h"

TEST(the_largest_group_in_each_dimension) {
    size_t sizes[3], most = DEVICE_INFO(size_t, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL));
    cl_kernel kernel = build_kernel("kernel void k(global uint *o) { atomic_inc(o); }", "");
    assert_int_equal(INFO(size_t, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE), most);
    for (int d = 0; d < 3; d++) {
        Range range = {.global = {1, 1, 1}, .local = {1, 1, 1}};
        range.global[d] = range.local[d] = sizes[d];
        cl_uint count;
        cl_mem counter = make_buffer(sizeof count, NULL);
        ARG(kernel, 0, counter);
        launch_range(kernel, range);
        read_buffer(counter, &count, sizeof count);
        assert_int_equal(count, sizes[d]);
        OK(clReleaseMemObject(counter));
    }
    OK(clReleaseKernel(kernel));
}

static void expect_last_byte(const char *source, size_t size) {
    cl_kernel kernel = build_kernel(source, "");
    cl_mem buffer = NEW(clCreateBuffer, context, 0, size, NULL);
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, size - 1, 1, "*", 0, NULL, NULL));
    ARG(kernel, 1, buffer);
    ARG(kernel, 2, (cl_ulong)size - 1);
    char last;
    run_kernel(kernel, 1, 1, &last, 1);
    assert_int_equal(last, '*');
    OK(clReleaseMemObject(buffer));
    OK(clReleaseKernel(kernel));
}

TEST(the_largest_buffers) {
    expect_last_byte("kernel void k(global char *o, global char *in, ulong at) { *o = in[at]; }",
                     DEVICE_INFO(cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    expect_last_byte("kernel void k(global char *o, constant char *in, ulong at) { *o = in[at]; }",
                     DEVICE_INFO(cl_ulong, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE));
}

// Each body leaves the work-item's id in `x`, by way of private memory that is larger than a thread's stack.
TEST(the_largest_group_of_a_kernel_with_much_private_memory) {
    static const char *const bodies[] = {
        "volatile uint a[15 << 20]; a[x] = x; barrier(0); x = a[x];",
        "volatile uint a[15 << 20]; a[x] = x; x = a[x] + sub_group_reduce_min(0);",
        "volatile uint a[16384]; a[x] = x; barrier(0); x = a[x];",
        "volatile uint a[4] __attribute__((aligned(1 << 20))); a[x % 4] = x; x = a[x % 4] + (size_t)a % (1 << 20);",
        "volatile uint *a = __builtin_alloca(20 << 20); a[x] = a[(5 << 20) - 1] = x; x = a[x];",
        "Large made = make(x), copy = made; x = get(copy, x);",
    };
    for (size_t body = 0; body < COUNT(bodies); body++) {
        char *source = format_text("typedef struct { uint a[2 << 20]; } Large;"
                                   "Large make(uint x) { Large large; large.a[x] = x; return large; }"
                                   "uint get(Large large, uint x) { return large.a[x]; }"
                                   "kernel void k(global uint *o) { uint x = get_global_id(0); %s o[x] = x + 1; }",
                                   bodies[body]);
        cl_kernel kernel = build_kernel(source, "");
        size_t items = 2 * INFO(size_t, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
        cl_uint *got = malloc(items * sizeof *got);
        run_kernel(kernel, items, items / 2, got, items * sizeof *got);
        EXPECT_EACH(got, items, i + 1);
        free(got);
        OK(clReleaseKernel(kernel));
        free(source);
    }
}
