// Tests the search for a kernel's fastest code: that every candidate gives the same bits, that constants serve only the
// launches which have them, that the effort is bounded, and that the cache remembers the outcome. Which candidate wins
// depends on the machine, so no test asks that.
#include "tests/harness/process.h"
#include "tests/harness/programs.h"

#include <unistd.h>

enum { SIDE = 128, ITEMS = SIDE * SIDE, ENOUGH_LAUNCHES = 100 };
static const Range square = {.global = {SIDE, SIDE}};

// It has a loop, strides and a divisor as arguments, and arithmetic that a compiler is free to round in several ways.
static const char source[] = SOURCE(kernel void k(global float *out, global const uint *in, int count, int step) {
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0.1f;
    for (int i = 0; i < count; i++) {
        float value = in[(y * 128 + x + i * step) % (128 * 128)] % (step + 1000);
        sum += value * 0.3f / count + (count * 0.7f) * (step * 1.1f) - rsqrt(value + 1) + 1 / sqrt(value + 2);
    }
    out[y * 128 + x] = sum;
});

typedef struct Subject {
    cl_kernel kernel;
    cl_mem out;
} Subject;

static Subject make_subject(const char *options) {
    static cl_uint in[ITEMS];
    fill_with_noise(in, sizeof in, 1);
    Subject subject = {kernel_for_test(source, options), release_later(make_buffer(sizeof in, NULL))};
    ARG(subject.kernel, 0, subject.out), ARG(subject.kernel, 1, release_later(make_buffer(sizeof in, in)));
    return subject;
}

// Gives a checksum of the output's bits.
static uint64_t run(Subject subject, cl_int count, cl_int step) {
    static cl_uint got[ITEMS];
    ARG(subject.kernel, 2, count), ARG(subject.kernel, 3, step);
    OK(clEnqueueFillBuffer(queue, subject.out, &(cl_uint){0}, sizeof(cl_uint), 0, sizeof got, 0, NULL, NULL));
    launch_range(subject.kernel, square);
    read_buffer(subject.out, got, sizeof got);
    uint64_t sum = 0;
    for (size_t i = 0; i < ITEMS; i++) sum = sum * 1000003 + got[i];
    return sum;
}

static void start_with_log(void) {
    trace_in_scratch_folder();
    setenv("WEFTCL_LOG", "vectorise", true);
    start_opencl();
}

static char *log_of_launches(Subject subject, unsigned launches) {
    begin_capture(STDERR_FILENO);
    uint64_t first = run(subject, 5, 3);
    unsigned differing = 0;
    for (unsigned i = 1; i < launches; i++) differing += run(subject, 5, 3) != first;
    char *log = free_later(end_capture());
    CHECK(!differing, "%u launches gave other results than the first:\n%s", differing, log);
    return log;
}

static void expect_candidates_to_agree(void) {
    static const char *const options[] = {"", "-cl-fast-relaxed-math"};
    start_with_log();
    for (size_t i = 0; i < COUNT(options); i++) {
        const char *log = log_of_launches(make_subject(options[i]), ENOUGH_LAUNCHES);
        CHECK(strstr(log, "for count = 5, step = 3: ") && strstr(log, "tuning: loops on the lanes") &&
                  !strstr(log, "failed"),
              "%s", log);
        CHECK(count_occurrences(log, "tuning: width") >= 2, "%s", log);
    }
}

PROCESS_TEST(all_candidates_give_the_same_bits, "WEFTCL_TUNING=eager") { expect_candidates_to_agree(); }
PROCESS_TEST(so_they_do_without_fused_arithmetic, "WEFTCL_TUNING=eager", "WEFTCL_ISA=x86-64-v2") {
    expect_candidates_to_agree();
}

PROCESS_TEST(a_factor_of_one_still_flushes_subnormals, "WEFTCL_TUNING=eager") {
    start_opencl();
    cl_kernel kernel =
        kernel_for_test("kernel void k(global float *a, int n) {"
                        "uint i = get_global_id(0); a[i] = as_float(as_uint(a[i]) + i) * (n > 0 ? n : 2.0f); }",
                        "-cl-denorms-are-zero");
    ARG(kernel, 1, (cl_int)1);
    for (int launch = 0; launch < 8; launch++) {
        cl_uint got[256];
        run_kernel(kernel, COUNT(got), 64, got, sizeof got);
        EXPECT_EACH(got, COUNT(got), 0);
    }
}

PROCESS_TEST(constants_make_the_same_nan, "WEFTCL_TUNING=eager") {
    start_opencl();
    cl_kernel kernel =
        kernel_for_test("kernel void k(global float *a, int n) { float z = n - 5; a[get_global_id(0)] = z / z; }", "");
    ARG(kernel, 1, (cl_int)5);
    cl_uint first[256], got[256];
    run_kernel(kernel, COUNT(first), 64, first, sizeof first);
    for (int launch = 0; launch < 8; launch++) {
        run_kernel(kernel, COUNT(got), 64, got, sizeof got);
        EXPECT_EACH(got, COUNT(got), first[0]);
    }
}

PROCESS_TEST(constants_serve_only_launches_that_have_them, "WEFTCL_TUNING=eager") {
    start_opencl();
    Subject subject = make_subject(""), untuned = make_subject("-g");
    uint64_t usual = run(untuned, 5, 3), other = run(untuned, 5, 4);
    assert_int_not_equal(usual, other);
    for (unsigned i = 0; i < ENOUGH_LAUNCHES; i++) {
        bool is_other = i > 3 && i % 3 == 0;
        assert_int_equal(run(subject, 5, is_other ? 4 : 3), is_other ? other : usual);
    }
}

PROCESS_TEST(arguments_that_keep_changing_cause_few_compilations, "WEFTCL_TUNING=eager") {
    start_with_log();
    Subject subject = make_subject("");
    begin_capture(STDERR_FILENO);
    for (cl_int i = 0; i < 400; i++) run(subject, 1, i / 8);
    const char *log = free_later(end_capture());
    CHECK(count_spans("build", "k") <= 25, "%s", log);
}

PROCESS_TEST(a_kernel_that_uses_little_time_is_compiled_once) {
    start_with_log();
    cl_program program = build_program(RAMP("i"), "");
    begin_capture(STDERR_FILENO);
    for (int i = 0; i < 10; i++) expect_ramp(program, 1);
    free(end_capture());
    assert_int_equal(count_spans("build", "k"), 1);
    OK(clReleaseProgram(program));
}

static bool has_reached_a_verdict(Subject subject) { return strstr(log_of_launches(subject, 20), " times the time"); }

PROCESS_TEST(a_hot_kernel_is_tuned_in_the_background) {
    start_with_log();
    Subject subject = make_subject("");
    AWAIT(has_reached_a_verdict(subject));
}

PROCESS_TEST(one_setting_turns_it_off, "WEFTCL_TUNING=off") {
    start_with_log();
    assert_null(strstr(log_of_launches(make_subject(""), 10 * ENOUGH_LAUNCHES), "tuning"));
    assert_int_equal(count_spans("build", "k"), 1);
}

PROCESS_TEST(the_cache_remembers_a_finished_search, "WEFTCL_TUNING=eager") {
    start_with_log();
    bool had_winner = strstr(log_of_launches(make_subject(""), ENOUGH_LAUNCHES), ": won, ");
    size_t compilations = count_spans("build", "k");
    const char *log = log_of_launches(make_subject(""), ENOUGH_LAUNCHES);
    CHECK(had_winner == !!strstr(log, "won in an earlier run") && !strstr(log, " times the time"), "%s", log);
    assert_int_equal(count_spans("build", "k"), compilations);
}

// The tickets that work-items draw would change with the width.
PROCESS_TEST(a_kernel_that_can_tell_the_order_is_not_tuned, "WEFTCL_TUNING=eager") {
    start_with_log();
    cl_kernel kernel =
        kernel_for_test("kernel void k(global uint *a) { a[1 + get_global_id(0)] = atomic_inc(a); }", "");
    begin_capture(STDERR_FILENO);
    for (int i = 0; i < 10; i++) run_kernel(kernel, 256, 64, (cl_uint[257]){0}, 257 * sizeof(cl_uint));
    free(end_capture());
    assert_int_equal(count_spans("build", "k"), 1);
}
