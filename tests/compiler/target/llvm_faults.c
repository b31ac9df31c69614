// Tests the results of kernels that LLVM 22 would compile wrongly by itself.
#include "tests/harness/test.h"

enum { ITEMS = 64, FILLER = 0x55 };

static void expect_one_narrow_store(const char *types) {
    static const char source[] = SOURCE(kernel void k(global uint * out) {
        size_t l = get_local_id(0);
        local NARROW row[ITEMS];
        row[l] = FILLER;
        barrier(CLK_LOCAL_MEM_FENCE);
        WIDE value = (WIDE)(((global WIDE *)out)[ITEMS + l] + 56) >> 3;
        if (l == 0) row[l] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[l] = row[l];
    });
    char *options = free_later(format_text("-DITEMS=%d -DFILLER=%d %s", ITEMS, FILLER, types));
    cl_uint got[4 * ITEMS];
    run_kernel(kernel_for_test(source, options), ITEMS, ITEMS, got, sizeof got);
    EXPECT_EACH(got, ITEMS, i ? FILLER : 7);
}

PROCESS_TEST(a_narrowing_store_by_one_work_item_spares_its_neighbours, "WEFTCL_WIDTH=8") {
    start_opencl();
    expect_one_narrow_store("-DNARROW=uchar -DWIDE=ushort");
    expect_one_narrow_store("-DNARROW=uchar -DWIDE=uint");
    expect_one_narrow_store("-DNARROW=ushort -DWIDE=uint");
    expect_one_narrow_store("-DNARROW=uint -DWIDE=ulong");
}

TEST(a_conditional_exchange_in_a_loop_reads_before_it_writes) {
    enum { N = 1000 };
    const char *source = SOURCE(kernel void k(global int *restrict kept, global int *restrict offered, int n) {
        for (int i = 0; i < n; i++) {
            int value = offered[i];
            if (value % 4) {
                int old = kept[i];
                kept[i] = value;
                value = old;
            }
            offered[i] = value;
        }
    });
    cl_int kept[N], offered[N];
    for (int i = 0; i < N; i++) kept[i] = -i, offered[i] = i;
    cl_mem kept_buffer = release_later(make_buffer(sizeof kept, kept));
    cl_mem offered_buffer = release_later(make_buffer(sizeof offered, offered));
    cl_kernel kernel = kernel_for_test(source, "");
    ARG(kernel, 0, kept_buffer), ARG(kernel, 1, offered_buffer), ARG(kernel, 2, (cl_int)N);
    launch(kernel, 1, 1);
    read_buffer(kept_buffer, kept, sizeof kept);
    read_buffer(offered_buffer, offered, sizeof offered);
    EXPECT_EACH(kept, N, i % 4 ? i : -i);
    EXPECT_EACH(offered, N, i % 4 ? -i : i);
}

TEST(a_short_key_repeats_along_a_loop) {
    enum { N = 1000 };
    const char *source = SOURCE(kernel void k(global uchar * text, ulong size) {
        const uint key = 0x04030201;
        for (uint i = 0; i < size; i++) text[i] ^= ((const uchar *)&key)[i % 4];
    });
    cl_kernel kernel = kernel_for_test(source, "");
    cl_uchar got[N];
    ARG(kernel, 1, (cl_ulong)N);
    run_kernel(kernel, 1, 1, got, sizeof got);
    EXPECT_EACH(got, N, i % 4 + 1);
}

TEST(a_loop_keeps_the_last_match_although_the_value_wraps) {
    enum { N = 256, EARLY = 40, LATE = 20 };
    const char *source = SOURCE(kernel void k(global uchar * out, global const int *in, int n) {
        uchar last = 1;
        for (int i = n - 1; i >= 0; i--)
            if (in[i]) last = 4 * i;
        *out = last;
    });
    cl_int in[N] = {[EARLY] = 1, [LATE] = 1};
    cl_kernel kernel = kernel_for_test(source, "");
    ARG(kernel, 1, release_later(make_buffer(sizeof in, in)));
    ARG(kernel, 2, (cl_int)N);
    cl_uchar got;
    run_kernel(kernel, 1, 1, &got, sizeof got);
    assert_int_equal(got, 4 * LATE);
}

PROCESS_TEST(a_shifted_product_of_small_longs_keeps_its_sign, "WEFTCL_WIDTH=8", "WEFTCL_ISA=" OLDEST_ISA) {
    start_opencl();
    // The sum needs the factors as longs, so the product is not narrowed to an int.
    const char *source = SOURCE(kernel void k(global short *out, global long *sums, global const short *in) {
        size_t i = get_global_id(0);
        long x = in[i], y = in[ITEMS + i];
        out[i] = x * y >> 20;
        sums[i] = x * i + y;
    });
    cl_short in[2 * ITEMS], got[ITEMS];
    fill_with_noise(in, sizeof in, 1);
    cl_kernel kernel = kernel_for_test(source, free_later(format_text("-DITEMS=%d", ITEMS)));
    ARG(kernel, 1, release_later(make_buffer(ITEMS * sizeof(cl_long), NULL)));
    ARG(kernel, 2, release_later(make_buffer(sizeof in, in)));
    run_kernel(kernel, ITEMS, 0, got, sizeof got);
    EXPECT_EACH(got, ITEMS, in[i] * in[ITEMS + i] >> 20);
}
