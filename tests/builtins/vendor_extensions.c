// Tests vendors' early extensions of OpenCL C, such as atomic counters, and that a program may still use an extension's
// names for functions and types of its own.
#include "tests/harness/test.h"

#include <unistd.h>

static cl_uint first_result(const char *source, const char *options) {
    cl_uint got;
    cl_kernel kernel = build_kernel(source, options);
    run_kernel(kernel, 1, 1, &got, sizeof got);
    OK(clReleaseKernel(kernel));
    return got;
}

TEST(counters_hand_out_each_number_once) {
    enum { ITEMS = 1000 };
    const char *source = SOURCE(kernel void k(global uint * out, counter32_t up, counter64_t down, global int *plain) {
        atomic_add(&out[atomic_inc(up) - 5], 1);
        atomic_add(&out[(1ul << 32) + 10 - atomic_dec(down)], 2);
        atomic_dec(plain);
    });
    cl_uint got[ITEMS], up = 5;
    cl_ulong down = (1UL << 32) + 10;
    cl_kernel kernel = build_kernel(source, "");
    cl_mem buffers[] = {make_buffer(sizeof up, &up), make_buffer(sizeof down, &down), make_buffer(sizeof up, NULL)};
    for (unsigned i = 0; i < COUNT(buffers); i++) ARG(kernel, 1 + i, buffers[i]);
    run_kernel(kernel, ITEMS, ITEMS, got, sizeof got);
    EXPECT_EACH(got, ITEMS, 3);
    read_buffer(buffers[0], &up, sizeof up);
    read_buffer(buffers[1], &down, sizeof down);
    assert_int_equal(up, 5 + ITEMS);
    assert_int_equal(down, (1UL << 32) + 10 - ITEMS);
    assert_true(DEVICE_INFO(cl_uint, CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT) >= 8);
    for (unsigned i = 0; i < COUNT(buffers); i++) OK(clReleaseMemObject(buffers[i]));
    OK(clReleaseKernel(kernel));
}

TEST(opencl_c_1_0_has_printf_doubles_and_vectors_of_three) {
    begin_capture(STDOUT_FILENO);
    cl_uint got = first_result("#pragma OPENCL EXTENSION cl_amd_printf : enable\n"
                               "#pragma OPENCL EXTENSION cl_amd_fp64 : enable\n"
                               "#pragma OPENCL EXTENSION cl_amd_vec3 : enable\n"
                               "kernel void k(global uint *out) {\n"
                               "    double3 v = (double3)(1, 2, sqrt(0x1p100));\n"
                               "#pragma unroll 2\n"
                               "    for (int i = 0; i < 3; i++) *out += popcnt(i), printf(\"%d %.0f;\", i, v[i]);\n"
                               "}",
                               "-cl-std=CL1.0 -Werror");
    char *printed = end_capture();
    assert_string_equal(printed, "0 1;1 2;2 1125899906842624;");
    assert_int_equal(got, 2);
    free(printed);
}

TEST(a_pragma_may_name_any_extension_of_the_language) {
    char *names = INFO_TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS), *source;
    size_t length;
    FILE *text = open_memstream(&source, &length);
    for (char *rest = names, *name; (name = strsep(&rest, " "));)
        fprintf(text, "#ifdef %1$s\n#pragma OPENCL EXTENSION %1$s : enable\n#endif\n", name);
    fputs("kernel void k(global uint *out) { *out = cl_amd_vec3 + cl_khr_subgroup_ballot; }", text);
    fclose(text);
    assert_int_equal(first_result(source, "-Werror"), 2);
    assert_int_equal(first_result(source, "-Werror -cl-std=CL3.0"), 2);
    cl_program program = load_program("#pragma OPENCL EXTENSION cl_khr_fp65 : enable\nkernel void k(void) {}");
    EXPECT(try_build(program, "-Werror"), CL_BUILD_PROGRAM_FAILURE);
    OK(clReleaseProgram(program));
    free(source);
    free(names);
}

TEST(programs_keep_their_own_meanings_of_such_names) {
    const char *source = SOURCE(
        typedef struct { uint value; } counter32_t; constant uint bit_reverse[] = {7, 8};
        uint popcnt(uint x) { return 10 * x; } int amd_bfm(int x) {
            return 1000 * x;
        } kernel void k(global uint * out) { *out = popcnt(bit_reverse[1]) + amd_bfm((counter32_t){2}.value); });
    assert_int_equal(first_result(source, ""), 2080);
}

TEST(an_error_beside_such_a_name_is_the_only_one_in_the_log) {
    cl_program program = load_program("kernel void k(global uint *out) { *out = popcnt(*out); *out = missing; }");
    EXPECT(try_build(program, ""), CL_BUILD_PROGRAM_FAILURE);
    char *log = build_log(program);
    EXPECT_CONTAINS(log, "'missing'");
    EXPECT_CONTAINS(log, "1 error generated");
    free(log);
    OK(clReleaseProgram(program));
}
