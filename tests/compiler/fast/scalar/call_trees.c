// Tests kernels whose calls are not all inlined: functions that are marked noinline, and trees of calls that would
// double the code at each level.
#include "tests/harness/noisy_kernel.h"

#include <unistd.h>

enum { ITEMS = 128, LEVELS = 22, DEPTH = 5 };
static const Range row = {.global = {ITEMS}, .local = {64}};

static cl_uint descend(cl_uint x, unsigned depth) {
    if (!depth) return x * 3 + 1;
    x = descend(x ^ x >> 9, depth - 1);
    return x & 4 ? descend(x + depth, depth - 1) : x;
}

// Each level has two calls of the next, but a launch goes only DEPTH levels down.
static void expect_tree(const char *attribute, const char *leaf, const char *report) {
    char *source = format_text("uint f0(uint x, uint d, uint *calls) { return %s; }", leaf);
    for (unsigned level = 1; level <= LEVELS; level++)
        source = format_text("%s %s uint f%u(uint x, uint d, uint *calls) { if (!d) return f0(x, d, calls); ++*calls;"
                             "x = f%u(x ^ x >> 9, d - 1, calls); return x & 4 ? f%u(x + d, d - 1, calls) : x; }",
                             (char *)free_later(source), attribute, level, level - 1, level - 1);
    source = format_text("%s kernel void k(global uint *out, global const uint *in, uint n) { uint calls = 0;"
                         "uint x = f%u(in[get_global_id(0)], n, &calls); out[get_global_id(0)] = calls >= n ? x : 0; }",
                         (char *)free_later(source), LEVELS);
    cl_uint got[ITEMS];
    begin_capture(STDERR_FILENO);
    run_on_noise(kernel_for_test(free_later(source), ""), row, DEPTH, got, sizeof got);
    const char *log = free_later(end_capture());
    EXPECT_CONTAINS(log, report);
    EXPECT_EACH(got, ITEMS, descend(noise(i), DEPTH));
}

PROCESS_TEST(noinline_functions_are_vectorised_once, "WEFTCL_LOG=vectorise", "WEFTCL_WIDTH=8") {
    start_opencl();
    expect_tree("__attribute__((noinline))", "x * 3 + 1", "k: width 8");
}

PROCESS_TEST(inlining_stops_at_its_budget, "WEFTCL_LOG=vectorise", "WEFTCL_WIDTH=1") {
    start_opencl();
    expect_tree("", "x * 3 + 1", "that width was asked for");
}

PROCESS_TEST(a_tree_that_must_be_inlined_goes_to_the_plain_executor, "WEFTCL_LOG=vectorise") {
    start_opencl();
    expect_tree("", "x * 3 + get_work_dim()", "too large once its calls are inlined");
}
