// Tests the type half in kernels: as an argument, in moves that must keep every bit, in sums that must round at each
// step, in work-group functions and in printf.
#include "tests/harness/test.h"

enum { GROUP = 37, GROUPS = 3, ITEMS = GROUP * GROUPS };

#define WITH_HALVES(...) "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" #__VA_ARGS__

static void run_source(const char *source, const char *options, void *to, size_t size) {
    cl_kernel kernel = build_kernel(source, options);
    run_kernel(kernel, ITEMS, GROUP, to, size);
    OK(clReleaseKernel(kernel));
}

TEST(the_device_describes_them) {
    cl_device_fp_config needed = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST;
    assert_int_equal(DEVICE_INFO(cl_device_fp_config, CL_DEVICE_HALF_FP_CONFIG) & needed, needed);
    assert_int_equal(DEVICE_INFO(cl_uint, CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF), 1);
    assert_int_equal(DEVICE_INFO(cl_uint, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF),
                     DEVICE_INFO(cl_uint, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT));
}

TEST(arguments) {
    cl_kernel kernel =
        build_kernel(WITH_HALVES(
                         typedef struct {
                             char tag;
                             half value;
                         } Tagged;
                         kernel void k(global float *out, half one, half3 three, Tagged tagged, half16 sixteen) {
                             out[get_global_id(0)] = one * get_global_id(0) + three.z + tagged.value + sixteen.sf;
                         }),
                     "");
    struct {
        char tag;
        _Float16 value;
    } tagged = {1, 8};
    ARG(kernel, 1, (_Float16)0.5);
    OK(clSetKernelArg(kernel, 2, sizeof(_Float16[4]), (_Float16[4]){1, 2, 4}));
    ARG(kernel, 3, tagged);
    OK(clSetKernelArg(kernel, 4, sizeof(_Float16[16]), (_Float16[16]){[15] = 16}));
    EXPECT(clSetKernelArg(kernel, 1, sizeof(float), &(float){1}), CL_INVALID_ARG_SIZE);
    float got[ITEMS];
    run_kernel(kernel, ITEMS, GROUP, got, sizeof got);
    EXPECT_EACH(got, ITEMS, 0.5F * i + 28);
    OK(clReleaseKernel(kernel));
}

// The values include signalling NaNs, which a conversion to float would change.
TEST(moves_keep_every_bit) {
    cl_kernel kernel = build_kernel(
        WITH_HALVES(kernel void k(global half * out, global const half *in) {
            local half shared[37];
            size_t i = get_global_id(0), lane = get_local_id(0);
            half own[8], carried = in[i];
            vstore8(shuffle(vload4(i, in), (ushort8)(3, 2, 1, 0, 0, 1, 2, 3)), 0, own);
            event_t copy = async_work_group_copy(shared, in + (i - lane), 37, 0);
            wait_group_events(1, &copy);
            for (size_t k = 0; k < i % 5; k++) carried = in[k * i % 101];
            vstore4((half4)(own[i % 8], shared[36 - lane], carried, work_group_broadcast(in[i], 5)), i, out);
        }),
        "-cl-std=CL3.0");
    uint16_t in[4 * ITEMS], got[ITEMS][4];
    for (size_t i = 0; i < COUNT(in); i++) in[i] = noise(i) | (i % 2 ? 0x7c00 : 0);
    cl_mem input = make_buffer(sizeof in, in);
    ARG(kernel, 1, input);
    run_kernel(kernel, ITEMS, GROUP, got, sizeof got);
    for (size_t item = 0; item < ITEMS; item++) {
        size_t first = item - item % GROUP;
        const size_t sources[] = {4 * item + (item % 8 < 4 ? 3 - item % 8 : item % 4), first + 36 - item % GROUP,
                                  item % 5 ? (item % 5 - 1) * item % 101 : item, first + 5};
        EXPECT_EACH(got[item], 4, in[sources[i]]);
    }
    OK(clReleaseMemObject(input));
    OK(clReleaseKernel(kernel));
}

// Subnormal terms, which a kernel that flushes floats still keeps, and then a sum that stalls.
TEST(a_running_sum_is_rounded_at_every_step) {
    _Float16 got[ITEMS][2];
    run_source(WITH_HALVES(kernel void k(global half2 * out) {
                   int i = get_global_id(0);
                   half2 sum = 0, term = (half2)((half)i * 0x1p-24h, i / 7.0f);
                   for (size_t k = 0; k < 30 * get_global_size(0); k++) sum += term;
                   out[i] = sum;
               }),
               "-cl-denorms-are-zero", got, sizeof got);
    for (int item = 0; item < ITEMS; item++) {
        volatile _Float16 sums[2] = {0}, terms[] = {(float)item * 0x1p-24F, (float)item / 7};
        for (int k = 0; k < 2 * 30 * ITEMS; k++) sums[k % 2] += terms[k % 2];
        for (int i = 0; i < 2; i++)
            CHECK(got[item][i] == sums[i], "%d has %a, not %a", item, (double)got[item][i], (double)sums[i]);
    }
}

TEST(work_group_functions) {
    float got[ITEMS][4];
    run_source(WITH_HALVES(kernel void k(global float4 * out) {
                   half x = get_local_id(0) + 0.5f;
                   out[get_global_id(0)] = (float4)(work_group_reduce_add(x), work_group_scan_inclusive_add(x),
                                                    work_group_scan_exclusive_max(x), work_group_reduce_min(-x));
               }),
               "-cl-std=CL3.0", got, sizeof got);
    for (size_t item = 0; item < ITEMS; item++) {
        float lane = (float)(item % GROUP);
        const float wanted[] = {GROUP * GROUP / 2.0F, (lane + 1) * (lane + 1) / 2,
                                lane ? lane - 0.5F : -__builtin_inff(), 0.5F - GROUP};
        EXPECT_EACH(got[item], 4, wanted[i]);
    }
}

TEST(printing) {
    cl_kernel kernel =
        build_kernel(WITH_HALVES(kernel void k(half x) {
                         printf("%g %.2v3hf %v2ha\n", x, (half3)(x, -x, x * x), (half2)(HALF_MAX, 0x1p-24h));
                     }),
                     "");
    ARG(kernel, 0, (_Float16)1.5);
    begin_capture(1);
    launch(kernel, 1, 1);
    char *text = end_capture();
    assert_string_equal(text, "1.5 1.50,-1.50,2.25 0x1.ffcp+15,0x1p-24\n");
    free(text);
    OK(clReleaseKernel(kernel));
}
