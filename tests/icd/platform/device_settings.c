// Tests the settings with which the device stands in for a GPU: the type that it reports, and limits that are lowered
// and then enforced.
#include "tests/harness/test.h"

#include <unistd.h>

static cl_int find_device(cl_device_type type) { return clGetDeviceIDs(platform, type, 1, &(cl_device_id){0}, NULL); }

PROCESS_TEST(device_is_a_cpu_by_default) {
    start_opencl();
    assert_int_equal(DEVICE_INFO(cl_device_type, CL_DEVICE_TYPE), CL_DEVICE_TYPE_CPU);
    OK(find_device(CL_DEVICE_TYPE_CPU));
    EXPECT(find_device(CL_DEVICE_TYPE_GPU), CL_DEVICE_NOT_FOUND);
}

PROCESS_TEST(device_answers_as_a_gpu, "WEFTCL_DEVICE_TYPE=gpu") {
    start_opencl();
    assert_int_equal(DEVICE_INFO(cl_device_type, CL_DEVICE_TYPE), CL_DEVICE_TYPE_GPU);
    OK(find_device(CL_DEVICE_TYPE_GPU));
    OK(find_device(CL_DEVICE_TYPE_DEFAULT));
    EXPECT(find_device(CL_DEVICE_TYPE_CPU), CL_DEVICE_NOT_FOUND);
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    OK(clReleaseContext(NEW(clCreateContextFromType, properties, CL_DEVICE_TYPE_GPU, NULL, NULL)));
    EXPECT_REFUSED(CL_DEVICE_NOT_FOUND, clCreateContextFromType, properties, CL_DEVICE_TYPE_CPU, NULL, NULL);
}

PROCESS_TEST(group_size_is_lowered, "WEFTCL_MAX_GROUP_SIZE=100") {
    start_opencl();
    size_t sizes[3];
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL));
    EXPECT_EACH(sizes, 3, 100);
    assert_int_equal(DEVICE_INFO(size_t, CL_DEVICE_MAX_WORK_GROUP_SIZE), 100);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *out) { *out = get_local_size(0); }), NULL);
    assert_int_equal(INFO(size_t, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE), 100);

    cl_int size;
    run_kernel(kernel, 4096, 0, &size, sizeof size);
    assert_in_range(size, 1, 100);
    cl_mem out = make_buffer(sizeof size, NULL);
    ARG(kernel, 0, out);
    launch(kernel, 200, 100);
    EXPECT(try_launch(kernel, (Range){.global = {101}, .local = {101}}), CL_INVALID_WORK_ITEM_SIZE);
    EXPECT(try_launch(kernel, (Range){.global = {11, 10}, .local = {11, 10}}), CL_INVALID_WORK_GROUP_SIZE);
    OK(clReleaseMemObject(out));
    OK(clReleaseKernel(kernel));
}

PROCESS_TEST(group_of_one_still_has_a_sub_group, "WEFTCL_MAX_GROUP_SIZE=1") {
    start_opencl();
    assert_int_equal(DEVICE_INFO(cl_uint, CL_DEVICE_MAX_NUM_SUB_GROUPS), 1);
    assert_int_equal(DEVICE_INFO(size_t, CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE), 1);
}

PROCESS_TEST(local_memory_is_lowered, "WEFTCL_MAX_LOCAL_MEMORY=32K") {
    start_opencl();
    assert_int_equal(DEVICE_INFO(cl_ulong, CL_DEVICE_LOCAL_MEM_SIZE), 32 << 10);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(local char *given) {
                                        local volatile char own[16 << 10];
                                        *given = own[get_local_id(0)] = 1;
                                    }),
                                    NULL);
    LOCAL_ARG(kernel, 0, 16 << 10);
    launch(kernel, 1, 1);
    LOCAL_ARG(kernel, 0, (16 << 10) + 1);
    EXPECT(try_launch(kernel, (Range){.global = {1}}), CL_OUT_OF_RESOURCES);
    EXPECT_CONTAINS(last_error_reason(), "needs 32769 bytes of local memory, and the limit is 32768");
    OK(clReleaseKernel(kernel));
}

PROCESS_TEST(allocation_size_is_lowered, "WEFTCL_MAX_ALLOCATION=1M") {
    enum { MOST = 1 << 20 };
    start_opencl();
    assert_int_equal(DEVICE_INFO(cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE), MOST);
    assert_int_equal(DEVICE_INFO(cl_ulong, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE), MOST);
    OK(clReleaseMemObject(make_buffer(MOST, NULL)));
    EXPECT_REFUSED(CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, 0, MOST + 1, NULL);
    assert_null(clSVMAlloc(context, 0, MOST + 1, 0));
    cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    OK(clReleaseMemObject(NEW(clCreateImage2D, context, 0, &format, 512, 512, 0, NULL)));
    EXPECT_REFUSED(CL_MEM_OBJECT_ALLOCATION_FAILURE, clCreateImage2D, context, 0, &format, 512, 513, 0, NULL);
}

PROCESS_TEST(one_thread_runs_the_groups, "WEFTCL_MAX_THREADS=1") {
    start_opencl();
    assert_int_equal(DEVICE_INFO(cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    // counts[0] is the groups that are running now, and counts[1] the most that ever were.
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global volatile int *counts) {
                                        barrier(CLK_GLOBAL_MEM_FENCE);
                                        if (get_local_id(0)) return;
                                        atomic_inc(counts);
                                        for (int i = 0; i < 20000; i++) atomic_max(counts + 1, counts[0]);
                                        atomic_dec(counts);
                                    }),
                                    NULL);
    cl_int counts[2];
    run_kernel(kernel, 256 * 64, 64, counts, sizeof counts);
    assert_int_equal(counts[1], 1);
    OK(clReleaseKernel(kernel));
}

PROCESS_TEST(no_limit_is_raised, "WEFTCL_MAX_GROUP_SIZE=100000", "WEFTCL_MAX_LOCAL_MEMORY=1G",
             "WEFTCL_MAX_ALLOCATION=1000000G", "WEFTCL_MAX_THREADS=4294967296") {
    start_opencl();
    assert_int_equal(DEVICE_INFO(size_t, CL_DEVICE_MAX_WORK_GROUP_SIZE), 4096);
    assert_int_equal(DEVICE_INFO(cl_ulong, CL_DEVICE_LOCAL_MEM_SIZE), 256 << 10);
    assert_true(DEVICE_INFO(cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE) < DEVICE_INFO(cl_ulong, CL_DEVICE_GLOBAL_MEM_SIZE));
    assert_in_range(DEVICE_INFO(cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS), 1, sysconf(_SC_NPROCESSORS_CONF));
}
