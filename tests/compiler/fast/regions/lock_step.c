// Tests warp-synchronous kernels, which share volatile local memory with no barrier. Their work-items must run in lock
// step in warps of 32, as on a GPU, and yet locks among them must not hang.
#include "tests/harness/noisy_kernel.h"

enum { WARP = 32, GROUP = 96, ITEMS = 2 * GROUP };
static const Range row = {.global = {ITEMS}, .local = {GROUP}};

// SUM gives each work-item the sum of its warp's arguments, with no barrier.
static void run_body(const char *attribute, const char *body, Range range, cl_uint got[ITEMS]) {
    char *source =
        format_text("uint sum_warp(volatile uint *cells, uint l, uint value) {\n"
                    "    cells[l] = value;\n"
                    "    for (uint reach = 16; reach; reach /= 2) if (l %% 32 < reach) cells[l] += cells[l + reach];\n"
                    "    return cells[l & -32];\n"
                    "}\n"
                    "#define SUM(value) sum_warp(cells, l, value)\n"
                    "%s kernel void k(global uint *out, global const uint *in, uint n) {\n"
                    "    volatile local uint cells[96];\n"
                    "    uint l = get_local_linear_id(), g = get_group_id(0) * 96 + l; %s }",
                    attribute, body);
    run_on_noise(kernel_for_test(source, "-cl-std=CL3.0"), range, 3, got, ITEMS * sizeof *got);
    free(source);
}

static cl_uint sum_of_run(size_t item, size_t length) {
    cl_uint sum = 0;
    for (size_t i = 0; i < length; i++) sum += noise(item / length * length + i);
    return sum;
}

TEST(a_reduction_in_groups_of_any_shape) {
    const Range ranges[] = {row, {.global = {12, 16}, .local = {6, 16}}, {.global = {8, 8, 3}, .local = {4, 8, 3}}};
    for (size_t shape = 0; shape < COUNT(ranges); shape++) {
        cl_uint got[ITEMS];
        run_body("", "out[g] = SUM(in[g]);", ranges[shape], got);
        EXPECT_EACH(got, ITEMS, sum_of_run(i, WARP));
    }
}

TEST(every_work_item_reads_before_any_writes) {
    cl_uint got[ITEMS];
    run_body("",
             "cells[l] = 1; for (uint d = 1; d < 32; d *= 2) if (l % 32 >= d) cells[l] += cells[l - d];"
             "cells[l ^ 31] = cells[l]; out[g] = ((local uint *)cells)[l];",
             row, got);
    EXPECT_EACH(got, ITEMS, WARP - i % WARP);
}

TEST(code_before_a_break_is_in_step_with_its_own_round) {
    cl_uint got[ITEMS];
    run_body("",
             "cells[l] = 0; for (uint i = 0;; i++) if (i == l % 32) { cells[l] = 1 + (i ? cells[l - 1] : 0); break; }"
             "out[g] = cells[l];",
             row, got);
    EXPECT_EACH(got, ITEMS, 1 + i % WARP);
}

TEST(a_warp_holds_several_sub_groups) {
    cl_uint got[ITEMS];
    run_body("__attribute__((intel_reqd_sub_group_size(8)))",
             "out[g] = SUM(in[g]) + sub_group_reduce_add(in[g]) + sub_group_scan_exclusive_add(10) +"
             "    sub_group_broadcast(g, 2) + sub_group_ballot(g % 24 < 12).x + 1000 * get_sub_group_id();",
             row, got);
    const cl_uint votes[] = {0xff, 0x0f, 0};
    EXPECT_EACH(got, ITEMS,
                sum_of_run(i, WARP) + sum_of_run(i, 8) + 10 * (i % 8) + i / 8 * 8 + 2 + votes[i / 8 % 3] +
                    1000 * (i % GROUP / 8));
}

TEST(a_warp_keeps_in_step_with_a_member_that_waits) {
    cl_uint got[ITEMS];
    run_body("",
             "volatile global uint *flags = out; uint seen = 0;"
             "if (l % 32 == 5 && l < 64) while (!(seen = flags[g + 32])); flags[g] = SUM(seen + 1);",
             row, got);
    EXPECT_EACH(got, ITEMS, GROUP - i % GROUP / WARP * WARP);
}

// In strict lock step, the lock's holder would wait for ever for the work-items that spin.
TEST(lock_step_gives_way_to_a_lock_and_then_resumes) {
    static const char *const locks[] = {"&own_lock", "out + 191"};
    for (size_t i = 0; i < COUNT(locks); i++) {
        cl_uint got[ITEMS];
        run_body("",
                 free_later(format_text(
                     "volatile local uint own_lock, count; own_lock = count = 0; barrier(CLK_LOCAL_MEM_FENCE);"
                     "if (l %% 8 == 1) { while (atomic_xchg(%s, 1)); count++; atomic_xchg(%s, 0); }"
                     "uint sum = SUM(in[g]); barrier(CLK_LOCAL_MEM_FENCE); if (g < 191) out[g] = sum + count;",
                     locks[i], locks[i])),
                 row, got);
        for (size_t item = 0; item < ITEMS - 1; item++) assert_int_equal(got[item], sum_of_run(item, WARP) + GROUP / 8);
    }
}

// While another thread's work-item holds the lock, those that have already given it back must stay with their warp.
TEST(a_slow_holder_in_another_group_does_not_break_lock_step) {
    for (int attempt = 0; attempt < 5; attempt++) {
        cl_uint got[ITEMS];
        run_body("",
                 "volatile local uint count; count = 0; barrier(CLK_LOCAL_MEM_FENCE); uint x = g;"
                 "if (l % 8 == 1) {"
                 "    while (atomic_xchg(out + 191, 1));"
                 "    for (uint i = 0; i < 200000 && x != ~0u; i++) x = x * x % 65521 + 1;"
                 "    count += x != 0; atomic_xchg(out + 191, 0);"
                 "}"
                 "uint sum = SUM(in[g]); barrier(CLK_LOCAL_MEM_FENCE); if (g < 191) out[g] = sum + count;",
                 row, got);
        EXPECT_EACH(got, ITEMS - 1, sum_of_run(i, WARP) + GROUP / 8);
    }
}

TEST(a_work_item_waits_for_a_later_one_of_its_warp) {
    cl_uint got[ITEMS];
    run_body("",
             "cells[l] = 0; barrier(CLK_LOCAL_MEM_FENCE); uint seen = 0;"
             "if (l % 8 < 7) while (!(seen = cells[l + 1])); out[g] = cells[l] = seen + 1;",
             row, got);
    EXPECT_EACH(got, ITEMS, 8 - i % 8);
}

// Programs take the preferred multiple for the size of a warp, and divide it among tasks of 16 work-items each.
TEST(the_preferred_multiple_is_that_of_a_warp_on_every_processor) {
    cl_kernel kernel = kernel_for_test("kernel void k(void) {}", "");
    size_t multiple =
        INFO(size_t, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    assert_in_range(multiple, 16, WARP);
}

// Work-items that have left the first loop spin in the second. They must not keep the lock's holder from going ahead.
TEST(one_lock_is_taken_in_two_loops) {
    cl_uint got[ITEMS];
    run_body("",
             "volatile local uint lock, count; lock = count = 0; barrier(CLK_LOCAL_MEM_FENCE);"
             "while (atomic_xchg(&lock, 1)); count++; atomic_xchg(&lock, 0);"
             "while (lock || atomic_xchg(&lock, 1)); count++; atomic_xchg(&lock, 0);"
             "barrier(CLK_LOCAL_MEM_FENCE); out[g] = count;",
             row, got);
    EXPECT_EACH(got, ITEMS, 2 * GROUP);
}

TEST(atomic_functions_and_whole_structures_keep_in_step) {
    cl_uint got[ITEMS];
    run_body("", "if (l % 32 == 31) cells[l / 32] = 0; atomic_inc(cells + l / 32); out[g] = cells[l / 32];", row, got);
    EXPECT_EACH(got, ITEMS, WARP);
    run_body("",
             "volatile local struct { uint a, b, c; } all[96]; all[l].c = l; all[l] = all[l ^ 17]; out[g] = all[l].c;",
             row, got);
    EXPECT_EACH(got, ITEMS, i % GROUP ^ 17);
}

TEST(a_long_loop_does_not_break_lock_step) {
    cl_uint got[ITEMS];
    run_body(
        "",
        "uint rounds = 0; while (rounds < (l % 32 == 5 ? 300000 : 1) && !*(volatile global uint *)(out + g)) rounds++;"
        "out[g] = SUM(rounds);",
        row, got);
    EXPECT_EACH(got, ITEMS, 300000 + WARP - 1);
}

TEST(a_counting_lock_with_rounds_of_attempts) {
    cl_uint got[ITEMS];
    run_body("",
             "cells[l] = 0; barrier(CLK_LOCAL_MEM_FENCE); volatile local uint *lock = cells + l % 2;"
             "if (l < 8) {"
             "    for (;;) for (uint t = 0; t < 8 * n; t++) if (!atomic_inc(lock)) goto won; else atomic_dec(lock);"
             "    won: lock[2]++; atomic_dec(lock);"
             "}"
             "barrier(CLK_LOCAL_MEM_FENCE); out[g] = lock[2];",
             row, got);
    EXPECT_EACH(got, ITEMS, 4);
}

// The first lock splits the warps, so their work-items enter the second one's loop one at a time.
static void expect_exclusion_after_a_lock(const char *acquire) {
    cl_uint got[ITEMS];
    char *body = format_text("cells[l] = 0; barrier(CLK_LOCAL_MEM_FENCE);"
                             "volatile local uint *lock = cells + in[g] %% 4;"
                             "while (*lock || atomic_cmpxchg(lock, 0, 1)); lock[4]++; atomic_xchg(lock, 0);"
                             "lock = cells + 8 + in[g] / 4 %% 4;"
                             "%s; lock[4]++; atomic_dec(lock);"
                             "barrier(CLK_LOCAL_MEM_FENCE); out[g] = cells[12] + cells[13] + cells[14] + cells[15];",
                             acquire);
    run_body("", body, row, got);
    EXPECT_EACH(got, ITEMS, GROUP);
    free(body);
}

TEST(a_counting_lock_after_another_lock) { expect_exclusion_after_a_lock("while (atomic_inc(lock)) atomic_dec(lock)"); }

TEST(limited_attempts_after_another_lock) {
    expect_exclusion_after_a_lock("for (uint left = -n; atomic_inc(lock) && --left;) atomic_dec(lock)");
}
