// Tests the built-in functions that take pointers: which bytes they touch, the alignment that they need, and the
// address spaces that they accept. It also tests that the library never calls a program's own overload by mistake.
#include "tests/harness/test.h"

enum { ITEMS = 45 };

static void expect_all_ones(const char *source, const char *options) {
    int got[ITEMS];
    cl_kernel kernel = build_kernel(source, options);
    run_kernel(kernel, ITEMS, 15, got, sizeof got);
    EXPECT_EACH(got, ITEMS, 1);
    OK(clReleaseKernel(kernel));
}

TEST(vectors_of_three_touch_three_elements) {
    size_t size = sizeof(short[ITEMS][3]);
    short *memory = guarded_memory(size);
    for (int i = 0; i < 3 * ITEMS; i++) memory[i] = (short)i;
    cl_mem buffer = NEW(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, size, memory);
    cl_kernel kernel = build_kernel(
        SOURCE(kernel void k(global short *p) { vstore3(vload3(get_global_id(0), p).zyx, get_global_id(0), p); }), "");
    ARG(kernel, 0, buffer);
    launch(kernel, ITEMS, 0);
    EXPECT_EACH(memory, 3 * ITEMS, i - i % 3 + 2 - i % 3);
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(buffer));
    free_guarded_memory(memory, size);
}

TEST(vectors_need_only_an_elements_alignment) {
    int got[16 * ITEMS + 1];
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *p) {
                                        size_t i = get_global_id(0);
                                        vstore16(vload16(i, p + 1) + (int)i + 1, i, p + 1);
                                    }),
                                    "");
    run_kernel(kernel, ITEMS, 0, got, sizeof got);
    EXPECT_EACH(got, COUNT(got), (i + 15) / 16);
    OK(clReleaseKernel(kernel));
}

TEST(a_generic_pointer_knows_its_space) {
    expect_all_ones(SOURCE(kernel void k(global int *out) {
                        local int shared[2];
                        int own[2];
                        int which = get_global_id(0) % 3;
                        int *p = which == 0 ? (int *)out : which == 1 ? (int *)shared : (int *)own;
                        int found = (to_global(p) != NULL) + 2 * (to_local(p) != NULL) + 4 * (to_private(p) != NULL);
                        out[get_global_id(0)] =
                            found == 1 << which && (get_fence(p) == CLK_LOCAL_MEM_FENCE) == (which == 1);
                    }),
                    "-cl-std=CL3.0");
}

TEST(second_results_reach_every_space) {
    static const char source[] = SOURCE(kernel void k(global int *out) {
        local float2 wholes[15];
        size_t i = get_global_id(0);
        int2 exponent;
        float2 x = (float2)(i + 0.25f, 6);
        float2 part = fract(x, wholes + get_local_id(0));
        float2 mantissa = frexp(x, &exponent);
        frexp(1.5, out + i);
        out[i] &= all(part + wholes[get_local_id(0)] == x) && part.x == 0.25f && mantissa.y == 0.75f && exponent.y == 3;
    });
    expect_all_ones(source, "-cl-std=CL1.2");
    expect_all_ones(source, "-cl-std=CL2.0");
}

TEST(dimensions_beyond_the_launch_have_one_work_item) {
    expect_all_ones(SOURCE(kernel void k(global int *out) {
                        uint d = 1 + get_global_id(0) % 5;
                        out[get_global_linear_id()] =
                            get_global_id(d) + get_local_id(d) + get_group_id(d) + get_global_offset(d) +
                            get_global_size(d) * get_local_size(d) * get_num_groups(d) * get_work_dim();
                    }),
                    "-cl-std=CL3.0");
}

TEST(the_library_does_not_call_a_programs_own_overload) {
    expect_all_ones(SOURCE(
                        __attribute__((overloadable)) float tgamma(float x) { return x; }
                        __attribute__((overloadable)) float2 tgamma(float2 x);
                        kernel void k(global int *out) {
                            float x = 5 + out[get_global_id(0)];
                            out[get_global_id(0)] = tgamma(x) == 5 && fabs(tgamma((float2)x).y - 24) < 0.001f;
                        }),
                    "");
}
