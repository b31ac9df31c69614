// Tests cl_ext_float_atomics: concurrent updates of a floating-point value must act as if they were made one at a time,
// with each result rounded.
#include "tests/harness/test.h"

#include <math.h>

enum { ITEMS = 296, CELLS = 8 };

// Runs `body` in each work-item, on cells whose first value is `start`. The output is the cells' final values, followed
// by each work-item's `old`.
static void run_updates(const char *type, bool is_local, const char *start, const char *body, float *got) {
    char *source =
        format_text("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                    "#define T %1$s\nglobal T global_cells[8] = {%3$s, %3$s, %3$s, %3$s, %3$s, %3$s, %3$s, %3$s};\n"
                    "kernel void k(global float *out) {\n"
                    "    local atomic_%1$s local_cells[8];\n"
                    "    int i = get_global_id(0);\n"
                    "    if (i < 8) atomic_store(local_cells + i, (T)%3$s);\n"
                    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                    "    %2$s atomic_%1$s *cells = (%2$s atomic_%1$s *)%2$s_cells;\n"
                    "    T old = 0;\n    %4$s;\n    out[8 + i] = old;\n"
                    "    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
                    "    if (i < 8) out[i] = atomic_load(cells + i);\n}",
                    type, is_local ? "local" : "global", start, body);
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0");
    run_kernel(kernel, ITEMS, ITEMS, got, (CELLS + ITEMS) * sizeof *got);
    OK(clReleaseKernel(kernel));
    free(source);
}

static int compare(const void *a, const void *b) { return (int)(*(const float *)a - *(const float *)b); }

static const struct {
    const char *name, *too_large_for_one;
} types[] = {{"half", "2048"}, {"float", "0x1p24"}, {"double", "0x1p53"}};

#define FOR_EACH_CASE(t, is_local)                                                                                     \
    for (size_t t = 0; t < COUNT(types); t++)                                                                          \
        for (int is_local = 0; is_local < 2; is_local++)

TEST(each_update_sees_the_one_before) {
    float got[CELLS + ITEMS];
    FOR_EACH_CASE(t, is_local) {
        run_updates(types[t].name, is_local, "1",
                    "old = atomic_fetch_add(cells, (T)1);"
                    "if (i % 3) atomic_fetch_sub_explicit(cells + 1, (T)2, memory_order_relaxed);"
                    "atomic_fetch_min(cells + 2, (T)(50 - i));"
                    "if (i & 1) atomic_fetch_max(cells + 3, i % 5 ? (T)i : (T)NAN);"
                    "atomic_fetch_add(cells + 4 + i % 2, (T)(i % 2 + 1));"
                    "atomic_fetch_max(cells + 6 + i % 2, (T)i)",
                    got);
        const float wanted[] = {1 + ITEMS, 1 - 2 * 197, 51 - ITEMS, 293, 1 + ITEMS / 2.0, 1 + ITEMS, 294, 295};
        EXPECT_EACH(got, CELLS, wanted[i]);
        qsort(got + CELLS, ITEMS, sizeof *got, compare);
        EXPECT_EACH(got + CELLS, ITEMS, i + 1);
    }
}

TEST(each_sum_is_rounded) {
    float got[CELLS + ITEMS];
    FOR_EACH_CASE(t, is_local) {
        run_updates(types[t].name, is_local, types[t].too_large_for_one,
                    "T first = atomic_load(cells + 1); atomic_fetch_add(cells, (T)1); old = atomic_load(cells) - first",
                    got);
        EXPECT_EACH(got + CELLS, ITEMS, 0);
    }
}

TEST(idle_lanes_leave_a_negative_zero_and_a_nan_alone) {
    float got[CELLS + ITEMS];
    run_updates("float", false, "-0.0f",
                "if (i == 0) atomic_exchange(cells + 2, NAN); barrier(CLK_GLOBAL_MEM_FENCE);"
                "if (i % 7 == 3) atomic_fetch_add(cells, -0.0f), atomic_fetch_sub(cells + 1, 0.0f),"
                "                atomic_fetch_min(cells + 2, NAN)",
                got);
    assert_true(signbit(got[0]) && signbit(got[1]) && isnan(got[2]));
}

// The work-items make different numbers of additions, so some packets are full and some are not.
TEST(additions_by_compare_and_swap_lose_no_update) {
    const char *body =
        "local float *cell = (local float *)cells + i % 3;"
        "for (int turn = i; turn < 2 * 296 - 5; turn += 296) {"
        "    float first = *cell;"
        "    uint seen = atomic_cmpxchg((local uint *)cell, as_uint(first), as_uint(first + i));"
        "    while (seen != as_uint(first))"
        "        first = as_float(seen), seen = atomic_cmpxchg((local uint *)cell, seen, as_uint(first + i));"
        "}"
        "for (cell = (local float *)cells + 3;;) {"
        "    float first = *cell;"
        "    old = as_float(atomic_cmpxchg((local uint *)cell, as_uint(first), as_uint(1 + first)));"
        "    if (as_uint(old) == as_uint(first)) break;"
        "}";
    float got[CELLS + ITEMS], wanted[4] = {[3] = ITEMS};
    for (int turn = 0; turn < 2 * ITEMS - 5; turn++) wanted[turn % ITEMS % 3] += (float)(turn % ITEMS);
    run_updates("float", true, "0", body, got);
    EXPECT_EACH(got, COUNT(wanted), wanted[i]);
    qsort(got + CELLS, ITEMS, sizeof *got, compare);
    EXPECT_EACH(got + CELLS, ITEMS, i);
}

TEST(groups_on_several_threads_lose_no_update) {
    cl_kernel kernel =
        build_kernel("kernel void k(global atomic_float *sum) { atomic_fetch_add(sum, 1.0f); }", "-cl-std=CL3.0");
    float sum;
    run_kernel(kernel, (1 << 20) + 5, 0, &sum, sizeof sum);
    assert_true(sum == (1 << 20) + 5);
    assert_int_equal(DEVICE_INFO(cl_bitfield, CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT), 0x70007);
    OK(clReleaseKernel(kernel));
}

static void add_atomically(_Float16 *sum, int amount) {
    _Float16 seen, next;
    __atomic_load(sum, &seen, __ATOMIC_RELAXED);
    do next = seen + (_Float16)amount;
    while (!__atomic_compare_exchange(sum, &seen, &next, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
}

// The sums stay within 2048, up to which a half holds every integer exactly.
TEST(the_host_and_a_kernel_lose_no_update_of_each_other) {
    const char *source =
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" SOURCE(kernel void k(global atomic_half * sum) {
            atomic_fetch_add_explicit(sum, (half)1, memory_order_relaxed, memory_scope_all_devices);
            atomic_fetch_sub_explicit(sum, (half)1, memory_order_relaxed, memory_scope_all_devices);
        });
    static _Float16 sum;
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0");
    OK(clSetKernelArgSVMPointer(kernel, 0, &sum));
    cl_event event;
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1 << 18}, &(size_t){8}, 0, NULL, &event));
    OK(clFlush(queue));
    int added = 0;
    for (; event_status(event) != CL_COMPLETE; added ^= 1) add_atomically(&sum, added ? -100 : 100);
    assert_int_equal((int)sum, 100 * added);
    OK(clReleaseEvent(event)), OK(clReleaseKernel(kernel));
}
