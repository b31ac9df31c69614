// Tests SPIR 1.2 binaries (cl_khr_spir). They are LLVM bitcode with a name mangling of their own, integer samplers, and
// one list of all kernels.
#include "tests/compiler/front/spirv/harness/modules.h"

#define OPTIONS "-x spir -spir-std=1.2"

// o[i] = (1 << (i + 32)) + the pixel at i, read through the sampler; and the pixel is copied to an array's layer.
static const char module[] =
    "define spir_kernel void @k(ptr addrspace(1) %o, ptr addrspace(1) %from, i32 %sampler, ptr addrspace(1) %to) {\n"
    "  %id = call spir_func i64 @_Z13get_global_idj(i32 0)\n"
    "  %i = trunc i64 %id to i32\n"
    "  %pixel = call spir_func <4 x i32> @_Z11read_imagei11ocl_image1d11ocl_sampleri(ptr addrspace(1) %from,"
    "                                                                                i32 %sampler, i32 %i)\n"
    "  %at = insertelement <4 x i32> zeroinitializer, i32 %i, i32 0\n"
    "  call spir_func void @_Z12write_imagei16ocl_image2darrayDv4_iS_(ptr addrspace(1) %to, <4 x i32> %at,"
    "                                                                 <4 x i32> %pixel)\n"
    "  %red = extractelement <4 x i32> %pixel, i32 0\n"
    "  %count = add i32 %i, 32\n"
    "  %bit = shl i32 1, %count\n"
    "  %sum = add i32 %bit, %red\n"
    "  %mine = getelementptr i32, ptr addrspace(1) %o, i64 %id\n"
    "  call spir_func i32 @_Z10atomic_addPVU3AS1ii(ptr addrspace(1) %mine, i32 %sum)\n"
    "  ret void\n"
    "}\n"
    "declare spir_func i64 @_Z13get_global_idj(i32)\n"
    "declare spir_func <4 x i32> @_Z11read_imagei11ocl_image1d11ocl_sampleri(ptr addrspace(1), i32, i32)\n"
    "declare spir_func void @_Z12write_imagei16ocl_image2darrayDv4_iS_(ptr addrspace(1), <4 x i32>, <4 x i32>)\n"
    "declare spir_func i32 @_Z10atomic_addPVU3AS1ii(ptr addrspace(1), i32)\n"
    "!opencl.kernels = !{!0}\n"
    "!0 = !{ptr @k, !1, !2, !3, !4}\n"
    "!1 = !{!\"kernel_arg_access_qual\", !\"none\", !\"read_only\", !\"none\", !\"write_only\"}\n"
    "!2 = !{!\"kernel_arg_base_type\", !\"uint*\", !\"image1d_t\", !\"sampler_t\", !\"image2d_array_t\"}\n"
    "!3 = !{!\"kernel_arg_name\", !\"o\", !\"from\", !\"sampler\", !\"to\"}\n"
    "!4 = !{!\"reqd_work_group_size\", i32 1, i32 1, i32 1}\n";

static Bytes make_spir(const char *target) {
    char *options = format_text("--target=%s -emit-llvm -Xclang -disable-llvm-passes", target);
    Bytes spir = run_clang(options, "ir", module);
    free(options);
    return spir;
}

static cl_program load_spir(Bytes spir) {
    const unsigned char *bytes = spir.data;
    cl_program program = NEW(clCreateProgramWithBinary, context, 1, &device, &spir.size, &bytes, NULL);
    free(spir.data);
    return program;
}

static cl_program_binary_type type_of(cl_program program) {
    return INFO(cl_program_binary_type, clGetProgramBuildInfo, program, device, CL_PROGRAM_BINARY_TYPE);
}

static void expect_results(cl_program program) {
    enum { WIDTH = 4 };
    cl_int pixels[WIDTH] = {10, 20, 30, 40}, copied[ITEMS];
    cl_image_format format = {CL_R, CL_SIGNED_INT32};
    cl_mem from = NEW(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &format,
                      &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = WIDTH}, pixels);
    cl_image_desc layers = {
        .image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY, .image_width = ITEMS, .image_height = 1, .image_array_size = 2};
    cl_mem to = NEW(clCreateImage, context, 0, &format, &layers, NULL);
    cl_sampler sampler = NEW(clCreateSampler, context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);
    cl_kernel kernel = NEW(clCreateKernel, program, "k");
    ARG(kernel, 1, from);
    ARG(kernel, 2, sampler);
    ARG(kernel, 3, to);
    cl_uint got[ITEMS];
    run_kernel(kernel, ITEMS, 1, got, sizeof got);
    OK(clEnqueueReadImage(queue, to, CL_TRUE, (size_t[3]){0}, (size_t[]){ITEMS, 1, 1}, 0, 0, copied, 0, NULL, NULL));
    EXPECT_EACH(copied, ITEMS, pixels[i < WIDTH ? i : WIDTH - 1]);
    EXPECT_EACH(got, ITEMS, (1U << i % 32) + copied[i]);
    size_t required[3];
    OK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL));
    EXPECT_EACH(required, 3, 1);
    OK(clReleaseKernel(kernel));
    OK(clReleaseSampler(sampler));
    OK(clReleaseMemObject(from));
    OK(clReleaseMemObject(to));
    OK(clReleaseProgram(program));
}

TEST(a_binary_is_built) {
    cl_program program = load_spir(make_spir("spir64"));
    assert_int_equal(type_of(program), CL_PROGRAM_BINARY_TYPE_INTERMEDIATE);
    build_or_fail(program, OPTIONS);
    assert_int_equal(type_of(program), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    expect_results(through_binary(program));
}

TEST(a_binary_is_given_back_as_it_came) { expect_results(through_binary(load_spir(make_spir("spir64")))); }

TEST(a_binary_is_compiled_and_linked) {
    cl_program program = load_spir(make_spir("spir64"));
    OK(clCompileProgram(program, 0, NULL, OPTIONS, 0, NULL, NULL, NULL, NULL));
    assert_int_equal(type_of(program), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    expect_results(link_programs(&program, 1));
}

TEST(bad_binaries_and_options_are_refused) {
    expect_build_failure(load_spir(make_spir("spir")), CL_INVALID_BINARY, "not for spir64");
    Bytes cut = make_spir("spir64");
    cut.size = cut.size / 8 * 4;
    expect_build_failure(load_spir(cut), CL_INVALID_BINARY, "error");
    cl_program program = load_spir(make_spir("spir64"));
    EXPECT(try_build(program, "-x c"), CL_INVALID_BUILD_OPTIONS);
    EXPECT(try_build(program, "-x spir -spir-std=2.0"), CL_INVALID_BUILD_OPTIONS);
    OK(clReleaseProgram(program));
}
