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

// Makes a function that uses it too large to be inlined twice. It leaves x as it was, if y is zero.
#define PADDING                                                                                                        \
    "#define FOUR(a) a a a a\n"                                                                                        \
    "#define PAD FOUR(FOUR(FOUR(x += y * (x ^ x >> 3); x ^= y >> 1;)))\n"

TEST(stores_stay_before_a_pure_function_that_reads_them) {
    const char *source = PADDING "__attribute__((noinline, pure)) uint get(global uint *p, uint y) {"
                                 "uint x = *p; PAD return x; }" NOISY_KERNEL({
                                     global uint *p = out + 2 * get_global_id(0);
                                     p[0] = in[get_global_id(0)];
                                     p[1] = get(p, n) + get(p, 2 * n);
                                 });
    cl_uint got[2 * ITEMS];
    run_on_noise(kernel_for_test(source, ""), row, 0, got, sizeof got);
    EXPECT_EACH(got, COUNT(got), noise(i / 2) << i % 2);
}

// The last work-item goes first. One function returns what it reads, and the other stores it.
TEST(a_loop_may_wait_through_a_call) {
    static const char *const conditions[] = {"get(out, n) + get(out + 1, n)",
                                             "(copy(out, &a, n), copy(out + 1, &b, n), a + b)"};
    for (size_t c = 0; c < COUNT(conditions); c++) {
        char *source = format_text(
            PADDING
            "__attribute__((noinline)) uint get(global uint *p, uint y) { uint x = *p; PAD return x; }"
            "__attribute__((noinline)) void copy(global uint *p, uint *to, uint y) { uint x = *p; PAD *to = x; }"
            "kernel void k(global uint *out, global const uint *in, uint n) { uint a, b, l = get_local_id(0);"
            "while (%s != 63 - l) mem_fence(CLK_GLOBAL_MEM_FENCE); out[2 + l] = atomic_inc(out); }",
            conditions[c]);
        cl_uint got[2 + 64];
        run_on_noise(kernel_for_test(free_later(source), ""), (Range){.global = {64}, .local = {64}}, 0, got,
                     sizeof got);
        EXPECT_EACH(got + 2, 64, 63 - i);
    }
}

// Each level passes on the id or a uniform value in one more place, so the calls have 2^12 patterns of shapes.
TEST(few_vector_forms_are_made_of_one_function) {
    enum { PLACES = 12 };
    char *parameters = strdup(""), *sum = strdup("x");
    for (unsigned i = 0; i < PLACES; i++) {
        parameters = format_text("%s, uint p%u", (char *)free_later(parameters), i);
        sum = format_text("%s + p%u", (char *)free_later(sum), i);
    }
    const char *rest = "p0, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10";
    char *source = format_text("uint f0(uint x, uint y%s) { return %s; }", parameters, (char *)free_later(sum));
    for (unsigned level = 1; level <= PLACES; level++)
        source =
            format_text("%s __attribute__((noinline)) uint f%u(uint x, uint y%s) {"
                        "return x >> %u & 1 ? f%u(x, y, x, %s) : f%u(x, y, y, %s); }",
                        (char *)free_later(source), level, parameters, level - 1, level - 1, rest, level - 1, rest);
    free(parameters);
    source = format_text("%s kernel void k(global uint *out, global const uint *in, uint n) {"
                         "out[get_global_id(0)] = f12(in[get_global_id(0)], n, n, n, n, n, n, n, n, n, n, n, n, n); }",
                         (char *)free_later(source));
    cl_uint got[ITEMS], want[ITEMS];
    run_on_noise(kernel_for_test(free_later(source), ""), row, 7, got, sizeof got);
    for (size_t i = 0; i < ITEMS; i++) {
        cl_uint ones = (cl_uint)__builtin_popcount(noise(i) % (1 << PLACES));
        want[i] = noise(i) * (1 + ones) + 7 * (PLACES - ones);
    }
    EXPECT_EACH(got, ITEMS, want[i]);
}
