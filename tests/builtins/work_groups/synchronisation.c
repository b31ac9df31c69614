// Tests the built-in functions through which work-items cooperate: atomics, work-group and sub-group collectives, and
// asynchronous copies.
#include "tests/harness/test.h"

enum { GROUP = 37, GROUPS = 5, ITEMS = GROUP * GROUPS };

static void run_source(const char *source, const char *options, void *to, size_t size) {
    cl_kernel kernel = build_kernel(source, options);
    run_kernel(kernel, ITEMS, GROUP, to, size);
    OK(clReleaseKernel(kernel));
}

TEST(legacy_atomics_count_every_work_item) {
    long got[6 + ITEMS];
    run_source(SOURCE(kernel void k(global long *out) {
                   local int in_group;
                   long i = get_global_id(0);
                   if (get_local_id(0) == 0) in_group = 0;
                   barrier(CLK_LOCAL_MEM_FENCE);
                   atomic_min(&in_group, -(int)get_local_id(0));
                   barrier(CLK_LOCAL_MEM_FENCE);
                   atom_add(out + 1, (long)in_group);
                   atom_max((global ulong *)out + 2, (ulong)(i - 2));
                   atom_max(out + 3, i - 2);
                   atom_xor(out + 4, 1L << i % 64);
                   for (long old = 0, seen; (seen = atom_cmpxchg(out + 5, old, old + 3)) != old;) old = seen;
                   atom_xchg(out + 6 + atom_inc(out), 1L);
               }),
               "", got, sizeof got);
    const long wanted[] = {ITEMS, (1L - GROUP) * ITEMS, -1, ITEMS - 3, (1L << ITEMS % 64) - 1, 3L * ITEMS};
    EXPECT_EACH(got, COUNT(got), i < COUNT(wanted) ? wanted[i] : 1);
}

// Every operand fits 32 bits, so an overload for int would build too, and lose the carry.
TEST(atomics_of_64_bits_under_the_names_for_32) {
    long got[4];
    run_source(SOURCE(kernel void k(global long *out) {
                   local ulong in_group;
                   if (get_local_id(0) == 0) in_group = 0;
                   barrier(CLK_LOCAL_MEM_FENCE);
                   atomic_add(&in_group, INT_MAX);
                   barrier(CLK_LOCAL_MEM_FENCE);
                   atomic_max(out, in_group);
                   atomic_sub(out + 1, INT_MAX);
                   atomic_dec(out + 2);
                   for (long old = out[3], seen; (seen = atomic_cmpxchg(out + 3, old, old + INT_MAX)) != old;)
                       old = seen;
               }),
               "", got, sizeof got);
    const long wanted[] = {(long)GROUP * INT32_MAX, (long)-ITEMS * INT32_MAX, -ITEMS, (long)ITEMS * INT32_MAX};
    EXPECT_EACH(got, COUNT(got), wanted[i]);
}

TEST(c11_atomics_in_several_orders_and_scopes) {
    int got[5];
    run_source(SOURCE(kernel void k(global atomic_int * out) {
                   int i = get_global_id(0);
                   atomic_fetch_add_explicit(out, 2, memory_order_relaxed, memory_scope_device);
                   atomic_fetch_min_explicit(out + 1, -i, i % 2 ? memory_order_acq_rel : memory_order_relaxed);
                   if (!atomic_flag_test_and_set((global atomic_flag *)out + 2)) atomic_fetch_sub(out + 3, 1);
                   global atomic_float *sum = (global atomic_float *)out + 4;
                   float seen = atomic_load_explicit(sum, memory_order_acquire);
                   while (!atomic_compare_exchange_weak(sum, &seen, seen + 1)) {
                   }
               }),
               "-cl-std=CL3.0", got, sizeof got);
    float sum;
    memcpy(&sum, &got[4], sizeof sum);
    const int wanted[] = {2 * ITEMS, 1 - ITEMS, 1, -1};
    EXPECT_EACH(got, COUNT(wanted), wanted[i]);
    assert_true(sum == ITEMS);
}

// SCOPE is work_group or sub_group. The rows are the member's id, its value and the results.
static const char collectives[] =
    "#define JOIN(a, b) a##_##b\n#define NAME(a, b) JOIN(a, b)\n#define CALL(name) NAME(SCOPE, name)\n" SOURCE(
        kernel void k(global double *out) {
            size_t i = get_global_id(0);
            T x = (T)(i * 7 % 23) - (T)(SIGNED * 9);
            out += 9 * i;
            out[0] = ID;
            out[1] = x;
            out[2] = CALL(scan_exclusive_add)(x);
            out[3] = CALL(scan_inclusive_max)(x);
            out[4] = CALL(reduce_min)(x);
            out[5] = CALL(reduce_add)(x);
            out[6] = CALL(broadcast)(x, 0);
            out[7] = CALL(any)(x == 5) != 0;
            out[8] = CALL(all)(x != 5) != 0;
        });

typedef struct {
    double id, x, sum_before, highest_so_far, lowest, sum, first, any, all;
} Member;

static void check_team(const Member *team, size_t count) {
    Member wanted = {.highest_so_far = team->x, .lowest = team->x, .first = team->x};
    for (size_t i = 0; i < count; i++) {
        wanted.sum += team[i].x;
        if (team[i].x < wanted.lowest) wanted.lowest = team[i].x;
        if (team[i].x == 5) wanted.any = 1;
    }
    wanted.all = 1 - wanted.any;
    for (size_t member = 0; member < count; member++) {
        wanted.id = (double)member;
        wanted.x = team[member].x;
        if (wanted.x > wanted.highest_so_far) wanted.highest_so_far = wanted.x;
        const double *row = (const double *)&team[member];
        EXPECT_EACH(row, sizeof(Member) / sizeof *row, ((const double *)&wanted)[i]);
        wanted.sum_before += wanted.x;
    }
}

// Returns the number of teams that the last type's kernel had.
static size_t check_collectives(const char *scope, const char *id) {
    static const char *const types[] = {"int", "ulong", "float", "double"};
    size_t teams = 0;
    for (size_t type = 0; type < COUNT(types); type++) {
        Member got[ITEMS];
        char *options = format_text("-cl-std=CL3.0 -DSCOPE=%s -DID=%s -DT=%s -DSIGNED=%d", scope, id, types[type],
                                    types[type][0] != 'u');
        run_source(collectives, options, got, sizeof got);
        free(options);
        teams = 0;
        for (size_t start = 0, end = 1; start < ITEMS; start = end++, teams++) {
            while (end < ITEMS && got[end].id != 0) end++;
            check_team(got + start, end - start);
        }
    }
    return teams;
}

TEST(work_group_collectives) { assert_int_equal(check_collectives("work_group", "get_local_id(0)"), GROUPS); }

TEST(sub_group_collectives) { assert_true(check_collectives("sub_group", "get_sub_group_local_id()") > GROUPS); }

TEST(the_last_sub_group_is_short) {
    cl_uint4 got[ITEMS];
    run_source(SOURCE(kernel void k(global uint4 * out) {
                   out[get_global_id(0)] = (uint4)(get_max_sub_group_size(), get_sub_group_id(), get_sub_group_size(),
                                                   get_num_sub_groups());
               }),
               "-cl-std=CL3.0", got, sizeof got);
    size_t lanes = got->s[0];
    for (size_t i = 0; i < ITEMS; i++) {
        size_t id = i % GROUP / lanes;
        assert_int_equal(got[i].s[1], id);
        assert_int_equal(got[i].s[2], id < GROUP / lanes ? lanes : GROUP % lanes);
        assert_int_equal(got[i].s[3], (GROUP + lanes - 1) / lanes);
    }
}

TEST(async_copies_gather_and_scatter) {
    int got[2 * ITEMS];
    run_source(SOURCE(kernel void k(global int *out) {
                   local int tile[37];
                   global int *mine = out + 2 * 37 * get_group_id(0);
                   event_t events[2];
                   tile[get_local_id(0)] = get_global_id(0) + 1;
                   barrier(CLK_LOCAL_MEM_FENCE);
                   events[0] = async_work_group_strided_copy(mine + 1, tile, 37, 2, 0);
                   wait_group_events(1, events);
                   events[1] = async_work_group_copy(tile, mine, 37, 0);
                   wait_group_events(1, events + 1);
                   mine[2 * get_local_id(0)] = -tile[get_local_id(0)];
               }),
               "", got, sizeof got);
    for (int i = 0; i < ITEMS; i++) {
        int id = i % GROUP;
        assert_int_equal(got[2L * i + 1], i + 1);
        assert_int_equal(got[2L * i], id % 2 ? -(i - id + id / 2 + 1) : 0);
    }
}
