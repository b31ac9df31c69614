// Tests the results of kernels with barriers in loops, conditions and called functions, with values that live across
// them, and with work-items that never reach them.
#include "tests/harness/noisy_kernel.h"

// The inner loop's length differs between work-items, but only the rounds that all of them run hold barriers.
TEST(barriers_in_the_common_rounds_of_an_uneven_loop) {
    enum { SIZE = 24, ITEMS = 3 * SIZE };
    const char *source = NOISY_KERNEL({
        local uint ring[24];
        uint l = get_local_id(0), v = in[get_global_id(0)];
        for (uint i = 0; i < 3; i++)
            for (uint j = 0; j < 2 + l % 5; j++) {
                if (j < 2 && (n & 1)) {
                    ring[l] = v;
                    barrier(CLK_LOCAL_MEM_FENCE);
                    v += ring[(l + i + 1) % 24];
                    barrier(CLK_LOCAL_MEM_FENCE);
                }
                if (j == 0 && n > i + 1) barrier(CLK_GLOBAL_MEM_FENCE);
                v = v * 3 + j;
            }
        out[get_global_id(0)] = v;
    });
    cl_kernel kernel = kernel_for_test(source, "");
    for (cl_uint n = 0; n < 4; n++) {
        cl_uint got[ITEMS], v[ITEMS], ring[ITEMS];
        for (unsigned g = 0; g < ITEMS; g++) v[g] = noise(g);
        for (unsigned i = 0; i < 3; i++)
            for (unsigned j = 0; j < 6; j++) {
                memcpy(ring, v, sizeof v);
                for (unsigned g = 0, l = 0; g < ITEMS; l = ++g % SIZE) {
                    if (j < 2 && n & 1) v[g] += ring[g - l + (l + i + 1) % SIZE];
                    if (j < 2 + l % 5) v[g] = v[g] * 3 + j;
                }
            }
        run_on_noise(kernel, (Range){.global = {ITEMS}, .local = {SIZE}}, n, got, sizeof got);
        EXPECT_EACH(got, ITEMS, v[i]);
    }
}

static cl_uint sum_of_noise(size_t first, size_t end) {
    cl_uint sum = 0;
    while (first < end) sum += noise(first++);
    return sum;
}

TEST(barriers_in_called_functions) {
    const char *neighbour = SOURCE(__attribute__((noinline)) uint neighbour(local uint * t, uint v, uint distance) {
        uint l = get_local_id(0);
        barrier(CLK_LOCAL_MEM_FENCE);
        t[l] = v;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < distance) return 0;
        return t[l - distance];
    });
    const char *prefix_sum = SOURCE(uint prefix_sum(local uint * t, uint v) {
        for (uint d = 1; d < get_local_size(0); d *= 2) v += neighbour(t, v, d);
        return v;
    });
    const char *caller = NOISY_KERNEL({
        local uint t[256];
        uint g = get_global_id(0);
        out[g] = get_group_id(0) % 2 ? neighbour(t, in[g], n) : prefix_sum(t, in[g]);
    });
    char *source = format_text("%s%s%s", neighbour, prefix_sum, caller);
    cl_kernel kernel = kernel_for_test(source, "");
    free(source);
    static const size_t sizes[] = {1, 37, 256};
    for (const size_t *size = sizes; size < sizes + COUNT(sizes); size++) {
        cl_uint got[3 * 256];
        run_on_noise(kernel, (Range){.global = {3 * *size}, .local = {*size}}, 2, got, sizeof got);
        EXPECT_EACH(got, 3 * *size,
                    i / *size != 1  ? sum_of_noise(i - i % *size, i + 1)
                    : i % *size < 2 ? 0
                                    : noise(i - 2));
    }
}

TEST(a_tree_reduction_of_any_size) {
    const char *source = NOISY_KERNEL({
        local uint t[256];
        uint l = get_local_id(0), size = get_local_size(0), own = in[get_global_id(0)];
        t[l] = own;
        for (uint span = 128; span; span /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (l < span && l + span < size) t[l] += t[l + span];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = t[0] - own;
    });
    cl_kernel kernel = kernel_for_test(source, "-cl-std=CL3.0");
    static const size_t sizes[] = {3, 100, 256};
    for (const size_t *size = sizes; size < sizes + COUNT(sizes); size++) {
        cl_uint got[512];
        run_on_noise(kernel, (Range){.global = {512}, .local = {*size}}, 0, got, sizeof got);
        for (size_t first = 0; first < 512; first += *size) {
            size_t count = first + *size < 512 ? *size : 512 - first;
            EXPECT_EACH(got + first, count, sum_of_noise(first, first + count) - noise(first + i));
        }
    }
}

// Group g goes round g times; every third skips the second barrier, and the fifth leaves from inside the loop.
TEST(whole_groups_leave_a_loop_by_what_they_read) {
    const char *source = NOISY_KERNEL({
        local uint verdict;
        uint slot = get_global_linear_id(), l = get_local_linear_id();
        for (uint pass = 0;; pass++) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (l == 20) verdict = get_group_id(1) - pass;
            barrier(CLK_LOCAL_MEM_FENCE);
            if (verdict == 0) break;
            if (verdict == 3 && pass == 2) return;
            if (verdict % 3 == 0) continue;
            for (uint k = 0; k < in[slot] % 4; k++) out[slot] += verdict;
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        out[slot] += 1000;
    });
    cl_kernel kernel = kernel_for_test(source, "-cl-std=CL3.0");
    static const cl_uint verdicts_added[] = {0, 1, 3, 3, 7, 9, 12};
    cl_uint got[7 * 21];
    run_on_noise(kernel, (Range){.global = {3, 49}, .local = {3, 7}}, 0, got, sizeof got);
    EXPECT_EACH(got, COUNT(got), noise(i) % 4 * verdicts_added[i / 21] + (i / 21 == 5 ? 0 : 1000));
}

// The specification forbids this, but GPUs allow it and programs rely on it.
TEST(work_items_that_return_before_a_barrier_do_not_resume) {
    const char *source = NOISY_KERNEL({
        local uint t[32];
        uint g = get_global_id(0), l = get_local_id(0);
        t[l] = in[g];
        if (g >= n || l == 0) return;
        for (uint pass = 1; pass < 4; pass++) {
            barrier(CLK_LOCAL_MEM_FENCE);
            out[g] += pass * t[31 - l];
            if (l % 4 == pass) return;
        }
    });
    cl_kernel kernel = kernel_for_test(source, "");
    static const cl_uint turns_added[] = {6, 1, 3, 6};
    cl_uint got[128];
    run_on_noise(kernel, (Range){.global = {128}, .local = {32}}, 75, got, sizeof got);
    EXPECT_EACH(got, 128, i < 75 && i % 32 ? turns_added[i % 4] * noise(i ^ 31) : 0);
}

TEST(private_values_of_every_kind_cross_a_barrier) {
    const char *source = NOISY_KERNEL({
        uint g = get_global_id(0), v = in[g];
        bool is_odd = v & 1;
        uchar3 bytes = (uchar3)(v, v >> 8, v >> 16);
        double half_of = v / 2.0;
        ushort table[5];
        for (uint k = 0; k < 5; k++) table[(k + v) % 5u] = k;
        global const uint *place = in + v % 100;
        uint shared = in[n];
        barrier(CLK_GLOBAL_MEM_FENCE);
        out[g] = is_odd + bytes.x * bytes.z + (uint)half_of + table[v % 5] + *place + shared;
    });
    cl_kernel kernel = kernel_for_test(source, "");
    cl_uint got[90];
    run_on_noise(kernel, (Range){.global = {90}, .local = {45}}, 7, got, sizeof got);
    EXPECT_EACH(got, 90,
                noise(i) % 2 + (noise(i) & 255) * (noise(i) >> 16 & 255) + noise(i) / 2 + noise(noise(i) % 100) +
                    noise(7));
}

// LLVM makes a {byte, bool} pair of each product and its overflow.
TEST(pairs_of_every_size_cross_a_barrier) {
    enum { ITEMS = 128 };
    const char *source = NOISY_KERNEL({
        uint g = get_global_id(0), v = in[g], kept = in[g + 1];
        uchar byte;
        ushort half_word;
        uint wide = (v & 31) * (v >> 27), guess = v & 1;
        bool over = __builtin_mul_overflow((uchar)v, (uchar)n, &byte);
        bool under = __builtin_sub_overflow((ushort)v, (ushort)(v >> 16), &half_word);
        bool swapped = atomic_compare_exchange_strong((global atomic_uint *)out + g, &guess, 0);
        barrier(CLK_GLOBAL_MEM_FENCE);
        out[g] =
            kept + (over ? 1000 : byte) + (under ? 7 : half_word) + (wide > 255 ? 5 : (uchar)wide) + swapped + guess;
    });
    cl_uint got[ITEMS];
    run_on_noise(kernel_for_test(source, "-cl-std=CL3.0"), (Range){.global = {ITEMS}, .local = {64}}, 3, got,
                 sizeof got);
    for (unsigned g = 0; g < ITEMS; g++) {
        cl_uint v = noise(g), product = (v & 255) * 3, wide = (v & 31) * (v >> 27), low = v & 0xffff, high = v >> 16;
        assert_int_equal(got[g], noise(g + 1) + (product > 255 ? 1000 : product) + (low < high ? 7 : low - high) +
                                     (wide > 255 ? 5 : wide) + !(v & 1));
    }
}

// Every work-item's first reading of the clock comes before the barriers, and so before any reading between them.
// Recomputing it after a barrier would break that order.
TEST(a_clock_is_not_read_again_after_a_barrier) {
    const char *source = NOISY_KERNEL({
        local ulong middle;
        ulong before = clock_read_device();
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) == 0) middle = clock_read_device();
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = before <= middle;
    });
    cl_uint got[64];
    run_on_noise(kernel_for_test(source, "-cl-std=CL3.0"), (Range){.global = {64}, .local = {64}}, 0, got, sizeof got);
    EXPECT_EACH(got, 64, 1);
}
