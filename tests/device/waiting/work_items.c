// Tests work-items that wait for one another through atomics, in spin locks of many kinds, chains and retry loops. All
// must end with the right result, although work-items share threads and vectors.
#include "tests/harness/noisy_kernel.h"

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

// All work-items read the same address, but each at its own time, so the value is not uniform.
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

TEST(a_lock_by_counting) {
    expect_exclusion("while (atomic_inc(out)) atomic_dec(out)", "atomic_dec(out)");
    expect_exclusion("while (*out || (atomic_inc(out) && atomic_dec(out)))", "atomic_dec(out)");
}
TEST(a_lock_with_back_off) {
    expect_exclusion("for (uint delay = 1; atomic_xchg(out, 1); delay = min(2 * delay, 8u))"
                     "    for (uint i = 0; i < delay; i++) atomic_or(out + 2, 0)",
                     "*out = 0");
}
TEST(a_lock_in_one_bit_of_a_word) {
    expect_exclusion("uint old; do old = *out & ~1u; while (atomic_cmpxchg(out, old, old + 3) != old)",
                     "atomic_dec(out)");
}
TEST(a_lock_made_of_goto) { expect_exclusion("again: if (atomic_or(out, 1)) goto again", "atomic_and(out, 0)"); }

// The next locks give up what they have taken and try again. Lanes that stayed together would do so for ever.
TEST(a_lock_that_counts_itself_in_and_then_looks) {
    expect_exclusion("for (;;) { atomic_inc(out); if (*out == 1) break; atomic_dec(out); }", "atomic_dec(out)");
}
TEST(two_locks_that_are_taken_in_either_order) {
    static const char release[] = "atomic_xchg(b, 0); atomic_xchg(a, 0)";
#define LOCKS "volatile global uint *a = out + get_global_id(0) % 2 * 2, *b = out + 2 - (a - out);"
    expect_exclusion(LOCKS "for (;;) if (!atomic_xchg(a, 1)) { if (!atomic_xchg(b, 1)) break; atomic_xchg(a, 0); }",
                     release);
    expect_exclusion(LOCKS "for (;;) { while (atomic_xchg(a, 1)); if (!atomic_xchg(b, 1)) break; atomic_xchg(a, 0); }",
                     release);
}
TEST(a_condition_that_is_tested_under_a_lock) {
    expect_exclusion("for (;;) {"
                     "    while (atomic_xchg(out, 1));"
                     "    if (out[2] == (get_global_id(0) ^ 63)) break;"
                     "    atomic_xchg(out, 0);"
                     "}",
                     "out[2]++; atomic_xchg(out, 0)");
}

static void run_body(const char *body, Range shape, cl_uint got[ITEMS]) {
    char *source = format_text("kernel void k(global uint *out, global const uint *in, uint n) {"
                               "    uint g = get_global_linear_id(); volatile global uint *flags = out; %s }",
                               body);
    run_on_noise(kernel_for_test(source, "-cl-std=CL3.0"), shape, 3, got, ITEMS * sizeof *got);
    free(source);
}

// Each work-item waits for the next in its group, which is in a later lane or packet.
TEST(a_chain_from_the_last_work_item_to_the_first) {
    static const char *const waits[] = {
        "while (!(seen = flags[g + 1]));",
        "while (!(seen = atomic_cmpxchg(flags + g + 1, 0, 0)));",
        "do seen = atomic_load((global atomic_uint *)out + g + 1); while (!seen);",
        "while (!(seen = out[g + 1])) mem_fence(CLK_GLOBAL_MEM_FENCE);",
        "uint kept[4] = {0}; while (!(seen = kept[n])) kept[in[0] ? n : 0] = flags[g + 1];",
        "for (bool met = false; !met;) for (uint i = 0; i < n; i++) if ((seen = flags[g + 1])) met = true;",
        "for (uint tries = 0; tries < 1 << 30 && !(seen = flags[g + 1]); tries++);",
    };
    for (size_t spelling = 0; spelling < COUNT(waits); spelling++) {
        cl_uint got[ITEMS];
        run_body(
            free_later(format_text("uint seen = 0; if (g %% 64 < 63) { %s } flags[g] = seen + 1;", waits[spelling])),
            range, got);
        EXPECT_EACH(got, ITEMS, GROUP - i % GROUP);
    }
}

// The kernel cannot tell where its groups begin, so the driver is free to cut the grid in other ways.
TEST(a_group_of_several_rows_runs_at_once) {
    cl_uint got[ITEMS];
    run_body("uint seen = 0; if (g < 224) while (!(seen = flags[g + 32])); flags[g] = seen + 1;",
             (Range){.global = {32, 8}, .local = {2, 8}}, got);
    EXPECT_EACH(got, ITEMS, 8 - i / 32);
}

TEST(a_chained_scan_across_groups) {
    cl_uint got[ITEMS];
    run_body(SOURCE(
                 local uint before; uint total = work_group_reduce_add(g), group = get_group_id(0);
                 if (get_local_id(0) == 1) {
                     uint seen = 1;
                     if (group)
                         while (!(seen = flags[group - 1]));
                     before = seen;
                     flags[group] = seen + total;
                 }),
             (Range){.global = {4 * ITEMS}, .local = {4}}, got);
    EXPECT_EACH(got, ITEMS, 1 + (4 * i + 4) * (4 * i + 3) / 2);
}

TEST(sub_group_functions_after_a_wait_see_the_whole_sub_group) {
    cl_uint got[ITEMS];
    run_body(SOURCE(local uint turn; if (!get_local_id(0)) turn = 63; barrier(CLK_LOCAL_MEM_FENCE); uint sum = 0;
                    for (uint round = 0; round < n; round++) {
                        while (atomic_or(&turn, 0) % 64 != get_local_id(0));
                        atomic_dec(&turn);
                        sum += sub_group_reduce_add(1) == get_sub_group_size();
                        sum += sub_group_scan_exclusive_add(2) == 2 * get_sub_group_local_id();
                        sum += sub_group_broadcast(g, 1) == g - get_sub_group_local_id() + 1;
                    } out[g] = sum;),
             range, got);
    EXPECT_EACH(got, ITEMS, 9);
}

TEST(a_sub_group_function_does_not_wait_for_the_other_arm) {
    cl_uint got[ITEMS];
    run_body(SOURCE(
                 if (get_sub_group_local_id() == 0) {
                     while (!flags[g + 1]);
                     flags[g] = get_sub_group_size() - flags[g + 1];
                 } else { flags[g] = sub_group_non_uniform_reduce_add(1); }),
             range, got);
    cl_uint size = got[1] + 1;
    assert_int_equal(size, default_sub_group_size());
    EXPECT_EACH(got, ITEMS, i % size ? size - 1 : 1);
}

TEST(a_whole_sub_group_waits_for_a_later_one) {
    cl_uint got[ITEMS];
    run_body(SOURCE(uint next = g - get_sub_group_local_id() + get_sub_group_size(), seen = 0;
                    if (next % 64) while (!(seen = sub_group_broadcast(sub_group_elect() ? flags[next] : 0, 0)));
                    flags[g] = seen + sub_group_reduce_add(1);),
             range, got);
    size_t size = default_sub_group_size();
    EXPECT_EACH(got, ITEMS, GROUP - i % GROUP / size * size);
}

TEST(a_work_group_scan_after_a_wait_keeps_its_order) {
    cl_uint got[ITEMS];
    run_body("if (g % 64 < 63) while (!flags[g + 1]); flags[g] = 1; flags[g] = 1 + work_group_scan_exclusive_add(2u);",
             range, got);
    EXPECT_EACH(got, ITEMS, 1 + 2 * (i % GROUP));
}

TEST(private_arrays_outlive_a_wait) {
    cl_uint got[ITEMS];
    run_body(SOURCE(uint own[8]; for (uint i = 0; i < 8; i++) own[i] = in[g + i];
                    if (g % 64 < 63) while (!flags[g + 1]); flags[g] = own[(n + g) % 8] | 1;),
             range, got);
    EXPECT_EACH(got, ITEMS, noise(i + (3 + i) % 8) | 1);
}

// Work-items leave at different times, and those that stay are there for many rounds.
TEST(a_stop_flag_that_nobody_sets) {
    cl_uint got[ITEMS];
    run_body(SOURCE(uint sum = 0, first = in[0];
                    for (uint i = 0; i < g % 5 * 3000 && *(volatile global const uint *)in == first; i++) sum += n;
                    out[g] = sum + sub_group_reduce_add(1) - get_sub_group_size();),
             range, got);
    EXPECT_EACH(got, ITEMS, i % 5 * 9000);
}

TEST(retry_loops_give_each_work_item_what_it_replaced) {
    static const char *const loops[] = {
        "do old = *word; while (atomic_cmpxchg(word, old, old + 1) != old);",
        "uint seen = 0; do old = seen; while ((seen = atomic_cmpxchg(word, old, old + 1)) != old);",
        "old = 0; while (!atomic_compare_exchange_weak((volatile global atomic_uint *)word, &old, old + 1));",
        "for (;;) { if ((old = *word) > 999) return; if (atomic_cmpxchg(word, old, old + 1) == old) break; }",
    };
    for (size_t spelling = 0; spelling < COUNT(loops); spelling++) {
        cl_uint got[ITEMS];
        run_body(free_later(format_text("volatile global uint *word = flags + g %% 2; uint old; %s"
                                        "if (old) atomic_inc(flags + 2 * old + g %% 2);",
                                        loops[spelling])),
                 range, got);
        EXPECT_EACH(got, ITEMS, i < 2 ? ITEMS / 2 : 1);
    }
}

TEST(a_poll_need_not_be_a_volatile_scalar) {
    static const char *const waits[] = {
        "struct Five { uint cells[5]; } seen; do seen = *(volatile global struct Five *)out; while (!seen.cells[4]);",
        "while (!out[4]) atomic_inc(out + n);"};
    for (size_t w = 0; w < COUNT(waits); w++) {
        cl_uint got[ITEMS];
        run_body(free_later(format_text("if (g == 69) out[4] = 1; else { %s } out[8 + g] = 1;", waits[w])),
                 (Range){.global = {70}, .local = {70}}, got);
        EXPECT_EACH(got + 8, 70, 1);
    }
}
