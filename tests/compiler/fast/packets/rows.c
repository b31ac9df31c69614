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
