// Tests how the plain executor schedules its fibres, one for each work-item: divergence and reconvergence in
// sub-groups, work-items that wait for each other, and large stacks.
#include "tests/harness/test.h"

enum { ITEMS = 3 * 43, GROUP = 43 };

static void run(const char *source, const char *options, size_t items, size_t group, cl_uint *results) {
    cl_kernel kernel = build_kernel(source, options);
    run_kernel(kernel, items, group, results, items * sizeof *results);
    OK(clReleaseKernel(kernel));
}

static void run_plain(const char *source, size_t items, size_t group, cl_uint *results) {
    setenv("TMPDIR", scratch_folder(), true);
    run(source, "-cl-std=CL3.0 -g -cl-opt-disable", items, group, results);
}

static void expect_fast_results(const char *source) {
    cl_uint plain[ITEMS], fast[ITEMS];
    run_plain(source, ITEMS, GROUP, plain);
    run(source, "-cl-std=CL3.0", ITEMS, GROUP, fast);
    EXPECT_EACH(plain, ITEMS, fast[i]);
    CHECK(fast[0] != fast[ITEMS - 1], "the kernel's results say nothing");
}

TEST(lanes_round_as_on_the_fast_path) {
    expect_fast_results(SOURCE(kernel void k(global uint * out) {
        uint id = get_global_id(0);
        float x = as_float(0x3a000000 + id * 2654435761u % 0x0a000000);
        double y = 1.0 / (id + 3);
        out[id] = as_uint(sub_group_reduce_add(x)) + 3 * as_uint(sub_group_scan_inclusive_add(x)) +
                  5 * as_uint(sub_group_scan_exclusive_max(x)) + 7 * as_uint2(sub_group_reduce_add(y)).x +
                  11 * sub_group_reduce_min(50 - (int)id) + 13 * sub_group_scan_exclusive_min(~id) +
                  17 * sub_group_broadcast(id, 2) + 19 * work_group_scan_inclusive_add(id);
    }));
}

TEST(lanes_meet_where_they_would_on_the_fast_path) {
    expect_fast_results(SOURCE(
        uint total(uint x) { return sub_group_reduce_add(x); } kernel void k(global uint * out) {
            uint id = get_global_id(0), sum = id % 3 ? total(id) : 3 * total(id + 1);
            for (uint round = 0; round < 2 + id % 4; round++) {
                if ((id + round) % 2) continue;
                for (uint inner = id % 3; inner; inner--) sum = sum * 5 + total(round + id);
                sum += sub_group_scan_exclusive_add(sum);
            }
            out[id] = sum;
            if (id % 5 == 1) return;
            out[id] += total(sum);
        }));
}

TEST(a_scan_keeps_its_order_after_lanes_have_parted) {
    cl_uint results[ITEMS];
    run_plain(SOURCE(kernel void k(global uint * out) {
                  if (get_sub_group_local_id() < 2) sub_group_barrier(0);
                  out[get_global_id(0)] = work_group_scan_exclusive_add(2u);
              }),
              ITEMS, GROUP, results);
    EXPECT_EACH(results, ITEMS, i % GROUP * 2);
}

TEST(a_work_item_that_polls_lets_the_others_run) {
    cl_uint results[ITEMS];
    run_plain(SOURCE(kernel void k(global uint * out) {
                  local volatile uint next;
                  next = get_local_size(0) - 1;
                  barrier(CLK_LOCAL_MEM_FENCE);
                  while (next != get_local_id(0));
                  out[get_global_id(0)] = atomic_dec(&next) + 1;
              }),
              ITEMS, GROUP, results);
    EXPECT_EACH(results, ITEMS, i % GROUP + 1);
}

TEST(a_barrier_does_not_wait_for_those_that_returned) {
    cl_uint results[ITEMS];
    run_plain(SOURCE(kernel void k(global uint * out) {
                  uint id = get_global_id(0);
                  out[id] = id;
                  if (get_local_id(0) % 2 == 0) return;
                  barrier(CLK_GLOBAL_MEM_FENCE);
                  out[id] = out[id + 1];
              }),
              ITEMS, GROUP, results);
    EXPECT_EACH(results, ITEMS, i + i % GROUP % 2);
}

TEST(large_groups_and_large_private_arrays_survive_a_barrier) {
    const char *source = SOURCE(kernel void k(global uint * out) {
        uint values[LENGTH];
        for (uint i = 0; i < LENGTH; i++) values[i] = get_global_id(0) + i;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = values[0] + values[LENGTH - 1];
    });
    static cl_uint results[8192];
    run_plain(free_later(format_text("#define LENGTH 2\n%s", source)), 8192, 4096, results);
    EXPECT_EACH(results, 8192, 2 * i + 1);
    run_plain(free_later(format_text("#define LENGTH 500001\n%s", source)), 8, 4, results);
    EXPECT_EACH(results, 8, 2 * i + 500000);
}
