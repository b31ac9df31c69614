// Tests the results of work-items that each walk a row, whose accesses the compiler combines or puts on the lanes.
#include "tests/harness/noisy_kernel.h"

enum { ROWS = 64, LENGTH = 37, CELLS = ROWS * LENGTH };
static const Range rows = {.global = {ROWS}};

// Every pair of distances, so that a load comes before, at and after a store to its element.
TEST(loads_and_stores_of_one_row_keep_their_order) {
    for (int variant = 0; variant < 10; variant++) {
        int distance = variant % 5 - 2, step = variant < 5 ? 1 : -1;
        int first = step > 0 ? 2 : LENGTH - 3;
        char *source = free_later(format_text(
            "kernel void k(global uint *out, global const uint *in, uint n) { int at = get_global_id(0) * n;"
            "for (int j = 0; j < n; j++) out[at + j] = in[at + j];"
            "for (int j = %s; %s; j += %d) out[at + j] = 3 * out[at + j + %d] + out[at + j - %d]; }",
            step > 0 ? "2" : "n - 3", step > 0 ? "j < (int)n - 2" : "j >= 2", step, distance, step));
        static cl_uint got[CELLS], want[CELLS];
        run_on_noise(kernel_for_test(source, ""), rows, LENGTH, got, sizeof got);
        for (size_t i = 0; i < CELLS; i++) want[i] = noise(i);
        for (cl_uint *row = want; row < want + CELLS; row += LENGTH)
            for (int j = first; j >= 2 && j < LENGTH - 2; j += step) row[j] = 3 * row[j + distance] + row[j - step];
        EXPECT_EACH(got, CELLS, want[i]);
    }
}

TEST(a_streaming_loop_has_the_right_ends) {
    static cl_uint got[CELLS + 1];
    const char *source = NOISY_KERNEL({
        for (size_t i = get_global_id(0) * n; i < get_global_id(0) * n + n; i++) out[i] = in[i] + in[i + 1];
    });
    run_on_noise(kernel_for_test(source, ""), rows, LENGTH, got, sizeof got);
    EXPECT_EACH(got, CELLS + 1, i < CELLS ? noise(i) + noise(i + 1) : 0);
}

TEST(an_increment_that_was_one_may_change) {
    cl_kernel kernel = kernel_for_test(NOISY_KERNEL({ out[get_global_id(0) * n] = in[get_global_id(0) * n]; }), "");
    for (cl_uint n = 1; n <= 3; n++) {
        cl_uint got[3 * ROWS];
        run_on_noise(kernel, rows, n, got, sizeof got);
        EXPECT_EACH(got, COUNT(got), i % n == 0 && i / n < ROWS ? noise(i) : 0);
    }
}

// The first launch has an increment of 1, so that neighbouring groups share a packet.
TEST(groups_of_one_work_item_each_keep_their_column) {
    const char *source = NOISY_KERNEL({
        size_t column = get_group_id(0) * n, plane = get_group_id(1) * LENGTH * 2 * ROWS;
        for (int row = 1; row < LENGTH; row++) {
            barrier(CLK_GLOBAL_MEM_FENCE);
            size_t at = plane + row * 2 * ROWS + column;
            out[at] = 3 * out[at - 2 * ROWS] + in[column + row] + get_num_groups(0) + get_local_id(0);
        }
    });
    cl_kernel kernel = kernel_for_test(source, free_later(format_text("-DROWS=%d -DLENGTH=%d", ROWS, LENGTH)));
    for (cl_uint n = 1; n <= 2; n++) {
        static cl_uint got[4 * CELLS], want[4 * CELLS];
        run_on_noise(kernel, (Range){.global = {ROWS, 2}, .local = {1, 1}}, n, got, sizeof got);
        for (size_t i = 0; i < COUNT(want); i++) {
            size_t column = i % (2 * ROWS), row = i / (2 * ROWS) % LENGTH;
            want[i] =
                row && column % n == 0 && column / n < ROWS ? 3 * want[i - 2 * ROWS] + noise(column + row) + ROWS : 0;
        }
        EXPECT_EACH(got, COUNT(got), want[i]);
    }
}
