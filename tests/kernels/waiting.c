// Work-items that wait for one another through atomics.
#include "tests/kernels/support/noisy.h"

enum { ITEMS = 256, GROUP = 64 };
static const Range range = {.global = {ITEMS}, .local = {GROUP}};

// Each work-item adds 1 to out[1] while it holds the lock out[0].
static void expect_exclusion(const char *take, const char *release) {
    char *source =
        format_text("kernel void k(volatile global uint *out, global const uint *in, uint n) {"
                    "%s; mem_fence(CLK_GLOBAL_MEM_FENCE); out[1] += 1; mem_fence(CLK_GLOBAL_MEM_FENCE); %s; }",
                    take, release);
    cl_uint got[3];
    for (int optimises = 0; optimises < 2; optimises++) {
        run_on_noise(kernel_for_test(source, optimises ? "" : "-cl-opt-disable"), range, 0, got, sizeof got);
        assert_int_equal(got[1], ITEMS);
    }
    free(source);
}

TEST(a_lock_by_exchange) { expect_exclusion("while (atomic_xchg(out, 1))", "atomic_xchg(out, 0)"); }
TEST(a_lock_by_comparison) { expect_exclusion("while (atomic_cmpxchg(out, 0, 1))", "atomic_xchg(out, 0)"); }
TEST(a_lock_in_an_array) { expect_exclusion("while (atomic_xchg(&out[n], 1))", "atomic_xchg(&out[n], 0)"); }
TEST(a_lock_by_maximum) { expect_exclusion("while (atomic_max(out, 1u))", "atomic_xchg(out, 0)"); }
TEST(a_lock_by_clearing_a_bit) {
    expect_exclusion("if (!get_global_id(0)) atomic_or(out, 1); while (~atomic_and(out, ~1u) & 1)",
                     "atomic_or(out, 1)");
}
TEST(a_lock_by_ticket) {
    expect_exclusion("uint ticket = atomic_inc(out + 2); while (atomic_add(out, 0) != ticket)", "atomic_inc(out)");
}

// All read the same address, but each at its own time.
TEST(what_was_read_under_a_lock_crosses_a_barrier) {
    const char *source = NOISY_KERNEL({
        local atomic_uint lock;
        local uint count;
        if (get_local_id(0) == 0) atomic_init(&lock, 0), count = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        while (atomic_exchange(&lock, 1)) continue;
        uint place = count++;
        atomic_store(&lock, 0);
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_inc(out + get_group_id(0) * get_local_size(0) + place);
    });
    cl_kernel kernel = kernel_for_test(source, "-cl-std=CL3.0");
    cl_uint got[ITEMS];
    run_on_noise(kernel, range, 0, got, sizeof got);
    EXPECT_EACH(got, ITEMS, 1);
}

TEST(retry_loops_between_barriers) {
    const char *source = NOISY_KERNEL({
        volatile local uint sum;
        uint g = get_global_id(0), seen, guess = 0;
        if (get_local_id(0) == 0) sum = 0;
        for (uint turn = 0; turn < n; turn++) {
            barrier(CLK_LOCAL_MEM_FENCE);
            while ((seen = atomic_cmpxchg(&sum, guess, guess + in[g])) != guess) guess = seen;
            barrier(CLK_LOCAL_MEM_FENCE);
            out[g] += sum;
        }
    });
    cl_kernel kernel = kernel_for_test(source, "");
    cl_uint got[ITEMS], sums[ITEMS / GROUP] = {0};
    for (unsigned g = 0; g < ITEMS; g++) sums[g / GROUP] += noise(g);
    run_on_noise(kernel, range, 3, got, sizeof got);
    EXPECT_EACH(got, ITEMS, (1 + 2 + 3) * sums[i / GROUP]);
}
