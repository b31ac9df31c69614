// Tests that kernels see the right bytes through host pointers, sub-buffers and shared pointers, and the right settings
// in samplers.
#include "tests/harness/test.h"

TEST(vectors_work_in_host_memory_of_any_alignment) {
    enum { ITEMS = 70, FLOATS = 16 * ITEMS };
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global float16 * v) { v[get_global_id(0)] *= 2; }), "");
    float *memory = aligned_alloc(128, 128 + FLOATS * sizeof(float)), *values = memory + 1;
    for (size_t i = 0; i < FLOATS; i++) values[i] = i;
    cl_mem buffer = NEW(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, FLOATS * sizeof(float), values);
    ARG(kernel, 0, buffer);
    launch(kernel, ITEMS, 0);
    EXPECT_EACH(values, FLOATS, 2 * i);
    OK(clReleaseMemObject(buffer));
    OK(clReleaseKernel(kernel));
    free(memory);
}

TEST(a_sub_buffer_begins_at_its_origin) {
    cl_uint got[96];
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global uint * out) { out[get_global_id(0)] = 1; }), "");
    cl_mem parent = make_buffer(sizeof got, NULL);
    cl_mem child = NEW(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){128, 40});
    ARG(kernel, 0, child);
    launch(kernel, 10, 0);
    read_buffer(parent, got, sizeof got);
    EXPECT_EACH(got, COUNT(got), i >= 32 && i < 42);
    OK(clReleaseMemObject(child));
    OK(clReleaseMemObject(parent));
    OK(clReleaseKernel(kernel));
}

TEST(a_kernel_follows_pointers_into_any_host_memory) {
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global ulong * addresses) {
                                        atomic_add((global int *)addresses[get_global_id(0) % 3], 2);
                                    }),
                                    "");
    cl_int on_stack = 1, *on_heap = calloc(1, sizeof *on_heap);
    cl_int *shared = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, sizeof *shared, 0);
    *shared = 2;
    cl_int *addresses[] = {&on_stack, on_heap, shared};
    OK(clSetKernelArgSVMPointer(kernel, 0, addresses));
    launch(kernel, 300, 0);
    assert_int_equal(on_stack, 201);
    assert_int_equal(*on_heap, 200);
    assert_int_equal(*shared, 202);
    clSVMFree(context, shared);
    free(on_heap);
    OK(clReleaseKernel(kernel));
}

TEST(each_sampler_setting_reaches_the_kernel) {
    static const struct {
        cl_bool normalised;
        cl_addressing_mode addressing;
        cl_filter_mode filter;
        float x, want;
    } cases[] = {
        {CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, 1.25f, 2},
        {CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_LINEAR, 1.25f, 1.75f},
        {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, 1.375f, 0},
        {CL_TRUE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, 1.375f, 4},
        {CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, 1.375f, 2},
        {CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST, 1.375f, 3},
    };
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global float *out, image1d_t image, sampler_t how, float x) {
                                        *out = read_imagef(image, how, x).x;
                                    }),
                                    "");
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE1D, .image_width = 4};
    cl_mem image = NEW(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_FLOAT}, &description,
                       (float[]){1, 2, 3, 4});
    ARG(kernel, 1, image);
    for (size_t i = 0; i < COUNT(cases); i++) {
        cl_sampler sampler = NEW(clCreateSampler, context, cases[i].normalised, cases[i].addressing, cases[i].filter);
        float got;
        ARG(kernel, 2, sampler);
        ARG(kernel, 3, (float)cases[i].x);
        run_kernel(kernel, 1, 0, &got, sizeof got);
        CHECK(got == cases[i].want, "row %zu reads %g, not %g", i, got, cases[i].want);
        OK(clReleaseSampler(sampler));
    }
    OK(clReleaseMemObject(image));
    OK(clReleaseKernel(kernel));
}
