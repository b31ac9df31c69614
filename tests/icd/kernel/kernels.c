// Tests kernel objects: creating and cloning them, setting their arguments, and their queries.
#include "tests/harness/programs.h"

#include <dirent.h>

static const char every_kind[] = SOURCE(kernel __attribute__((reqd_work_group_size(8, 2, 1))) void k(
    global int *restrict buffer, float3 value, local int *scratch, read_only image2d_t image, sampler_t sampler) {
    local int own[100];
    own[get_local_id(0)] = scratch[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    *buffer = own[*buffer];
});

static cl_mem make_image(cl_mem_object_type type, cl_mem_flags flags) {
    cl_image_desc shape = {.image_type = type, .image_width = 4, .image_height = 4};
    return NEW(clCreateImage, context, flags, &(cl_image_format){CL_RGBA, CL_FLOAT}, &shape, NULL);
}

TEST(creation) {
    cl_program program = build_program("kernel void a(void) {} kernel void b(int x) {} void c(void) {}", NULL);
    cl_kernel kernels[2];
    cl_uint count = 0;
    EXPECT_REFUSED(CL_INVALID_KERNEL_NAME, clCreateKernel, program, "c");
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateKernel, program, NULL);
    EXPECT(clCreateKernelsInProgram(program, 1, kernels, NULL), CL_INVALID_VALUE);
    OK(clCreateKernelsInProgram(program, 0, NULL, &count));
    assert_int_equal(count, 2);
    OK(try_build(program, NULL)); // so no kernel was left attached
    OK(clCreateKernelsInProgram(program, 2, kernels, NULL));
    OK(clReleaseProgram(program));
    for (cl_uint i = 0; i < 2; i++) {
        assert_int_equal(INFO(cl_uint, clGetKernelInfo, kernels[i], CL_KERNEL_NUM_ARGS), i);
        cl_program owner = INFO(cl_program, clGetKernelInfo, kernels[i], CL_KERNEL_PROGRAM);
        assert_int_equal(INFO(size_t, clGetProgramInfo, owner, CL_PROGRAM_NUM_KERNELS), 2);
        OK(clReleaseKernel(kernels[i]));
    }
}

TEST(argument_errors) {
    cl_kernel kernel = build_kernel(every_kind, NULL);
    cl_mem buffer = make_buffer(4, NULL), line = make_image(CL_MEM_OBJECT_IMAGE1D, 0);
    cl_mem unreadable = make_image(CL_MEM_OBJECT_IMAGE2D, CL_MEM_WRITE_ONLY);
    cl_context other = NEW(clCreateContext, NULL, 1, &device, NULL, NULL);
    cl_mem foreign = NEW(clCreateBuffer, other, 0, 4, NULL);
    cl_float3 value = {0};
    EXPECT(clSetKernelArg(kernel, 5, sizeof buffer, &buffer), CL_INVALID_ARG_INDEX);
    EXPECT(clSetKernelArg(kernel, 0, 4, &buffer), CL_INVALID_ARG_SIZE);
    EXPECT(clSetKernelArg(kernel, 0, sizeof line, &line), CL_INVALID_MEM_OBJECT);
    EXPECT(clSetKernelArg(kernel, 0, sizeof queue, &queue), CL_INVALID_MEM_OBJECT);
    EXPECT(clSetKernelArg(kernel, 0, sizeof foreign, &foreign), CL_INVALID_CONTEXT);
    EXPECT(clSetKernelArg(kernel, 1, 3 * sizeof(float), &value), CL_INVALID_ARG_SIZE);
    EXPECT_CONTAINS(last_error_reason(), "16 bytes");
    EXPECT(clSetKernelArg(kernel, 1, sizeof value, NULL), CL_INVALID_ARG_VALUE);
    EXPECT(clSetKernelArgSVMPointer(kernel, 1, &value), CL_INVALID_ARG_VALUE);
    EXPECT(clSetKernelArg(kernel, 2, sizeof value, &value), CL_INVALID_ARG_VALUE);
    EXPECT(clSetKernelArg(kernel, 3, sizeof buffer, NULL), CL_INVALID_MEM_OBJECT);
    EXPECT(clSetKernelArg(kernel, 3, sizeof line, &line), CL_INVALID_MEM_OBJECT);
    EXPECT(clSetKernelArg(kernel, 3, sizeof unreadable, &unreadable), CL_INVALID_ARG_VALUE);
    EXPECT(clSetKernelArg(kernel, 4, sizeof buffer, &buffer), CL_INVALID_SAMPLER);
    EXPECT(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 3, &value), CL_INVALID_VALUE);
    EXPECT(clSetKernelExecInfo(kernel, 0, sizeof value, &value), CL_INVALID_VALUE);
    EXPECT(try_launch(kernel, (Range){.global = {8, 2}}), CL_INVALID_KERNEL_ARGS);
    cl_mem all[] = {buffer, line, unreadable, foreign};
    for (size_t i = 0; i < COUNT(all); i++) OK(clReleaseMemObject(all[i]));
    OK(clReleaseContext(other));
    OK(clReleaseKernel(kernel));
}

TEST(a_released_argument_is_refused_even_when_its_handle_is_reused) {
    cl_kernel kernel = build_kernel(RAMP("i"), NULL);
    cl_mem buffer = make_buffer(4, NULL);
    ARG(kernel, 0, buffer);
    for (int i = 0; i < 20; i++) {
        OK(clReleaseMemObject(buffer));
        buffer = make_buffer(4, NULL);
        EXPECT(try_launch(kernel, (Range){.global = {1}}), CL_INVALID_KERNEL_ARGS);
        EXPECT_CONTAINS(last_error_reason(), "was released");
        ARG(kernel, 0, buffer);
    }
    OK(clReleaseMemObject(buffer));
    OK(clReleaseKernel(kernel));
}

TEST(argument_information) {
    cl_kernel kernel = build_kernel(every_kind, "-cl-kernel-arg-info");
    char *name = INFO_TEXT(clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_NAME);
    char *type = INFO_TEXT(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME);
    assert_string_equal(name, "value");
    assert_string_equal(type, "int*");
    assert_int_equal(INFO(cl_ulong, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
                     CL_KERNEL_ARG_TYPE_RESTRICT);
    assert_int_equal(INFO(cl_uint, clGetKernelArgInfo, kernel, 2, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
                     CL_KERNEL_ARG_ADDRESS_LOCAL);
    assert_int_equal(INFO(cl_uint, clGetKernelArgInfo, kernel, 3, CL_KERNEL_ARG_ACCESS_QUALIFIER),
                     CL_KERNEL_ARG_ACCESS_READ_ONLY);
    EXPECT(clGetKernelArgInfo(kernel, 5, CL_KERNEL_ARG_NAME, 0, NULL, NULL), CL_INVALID_ARG_INDEX);
    free(name);
    free(type);
    OK(clReleaseKernel(kernel));
}

TEST(work_group_queries) {
    cl_kernel kernel = build_kernel(every_kind, NULL);
    size_t required[3];
    OK(clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL));
    assert_memory_equal(required, ((size_t[]){8, 2, 1}), sizeof required);
    assert_int_equal(INFO(size_t, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE), 16);
    assert_int_equal(INFO(cl_ulong, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE), 400);
    LOCAL_ARG(kernel, 2, 36);
    assert_int_equal(INFO(cl_ulong, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE), 436);
    EXPECT(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_GLOBAL_WORK_SIZE, 0, NULL, NULL), CL_INVALID_VALUE);
    OK(clReleaseKernel(kernel));
}

static size_t sub_group_info(cl_kernel kernel, cl_kernel_sub_group_info query, size_t input) {
    return INFO(size_t, clGetKernelSubGroupInfo, kernel, device, query, sizeof input, &input);
}

TEST(sub_group_queries_agree_with_the_kernel) {
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global uint * o) {
                                        if (get_global_id(0) == 0)
                                            o[0] = get_max_sub_group_size(), o[1] = get_num_sub_groups();
                                    }),
                                    "-cl-std=CL3.0");
    size_t groups[] = {3, 70, sub_group_info(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 5)};
    cl_uint got[2];
    for (size_t i = 0; i < COUNT(groups); i++) {
        run_kernel(kernel, groups[i], groups[i], got, sizeof got);
        assert_int_equal(got[0], sub_group_info(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, groups[i]));
        assert_int_equal(got[1], sub_group_info(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, groups[i]));
    }
    assert_int_equal(got[1], 5);
    size_t most = sub_group_info(kernel, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0);
    assert_int_equal(sub_group_info(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, most + 1), 0);
    OK(clReleaseKernel(kernel));
}

TEST(clones_and_launches_keep_the_arguments_that_they_were_given) {
    cl_kernel kernel =
        build_kernel("kernel void k(global int *o, int at, global int *none) { o[at] = at + !none; }", NULL);
    cl_mem buffer = make_buffer(3 * sizeof(cl_int), NULL);
    cl_event gate = NEW(clCreateUserEvent, context);
    OK(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
    ARG(kernel, 0, buffer);
    ARG(kernel, 1, (cl_int)0);
    OK(clSetKernelArg(kernel, 2, sizeof(cl_mem), NULL));
    cl_kernel clone = NEW(clCloneKernel, kernel);
    for (cl_int at = 1; at < 3; at++) {
        ARG(kernel, 1, at);
        OK(try_launch(kernel, (Range){.global = {1}}));
    }
    OK(try_launch(clone, (Range){.global = {1}}));
    OK(clReleaseKernel(kernel));
    OK(clReleaseKernel(clone));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    cl_int got[3];
    read_buffer(buffer, got, sizeof got);
    EXPECT_EACH(got, 3, i + 1);
    OK(clReleaseEvent(gate));
    OK(clReleaseMemObject(buffer));
}

static size_t count_descriptors(void) {
    DIR *listing = opendir("/proc/self/fd");
    size_t count = 0;
    while (readdir(listing)) count++;
    closedir(listing);
    return count;
}

TEST(loaded_kernels_stay_apart_and_keep_no_descriptor) {
    const char *sources[] = {RAMP("i * 2"), RAMP("i * 3")};
    cl_program programs[40];
    size_t descriptors = 0;
    for (cl_uint i = 0; i < COUNT(programs); i++) {
        programs[i] = build_program(sources[i % 2], NULL);
        expect_ramp(programs[i], 2 + i % 2);
        if (i == 1) descriptors = count_descriptors();
    }
    assert_in_range(count_descriptors(), 0, descriptors);
    for (size_t i = 0; i < COUNT(programs); i++) OK(clReleaseProgram(programs[i]));
}
