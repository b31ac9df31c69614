// Tests the float and double maths functions against the specification's error bounds and edge cases.
// harness/reference.c lists the functions and gives their exact values.
//
// ACCURACY_ROUNDS=N tries N times as many arguments, and prints the largest error of each function.
#include "tests/builtins/maths/harness/reference.h"
#include "tests/harness/test.h"

#include <float.h>
#include <math.h>
#include <string.h>

// One kernel holds several functions, since most of a small kernel's cost is in compiling it at all.
enum { SAMPLES = 6144, FUNCTIONS_PER_KERNEL = 10 };

// Arguments and results travel as doubles, which hold every float and int.
static const char kernel_start[] =
    "#define TO_REAL convert_%s%s\n"
    "#define LOAD(from) %s\n"
    "#define STORE(value) %s\n"
    "kernel void k(global double *out, global const double *xs, global const double *ys, uint function) {\n"
    "    size_t i = get_global_id(0);\n"
    "    %s%s x = TO_REAL(LOAD(xs)), y = TO_REAL(LOAD(ys)), other, result = 0;\n"
    "    int%s n = convert_int%s(LOAD(ys)), count;\n";

typedef struct {
    bool single, vector;
} Trial;

static const char *type_of(Trial trial) { return trial.single ? "float" : "double"; }

static cl_kernel build_functions(Trial trial, const size_t *indices, size_t count) {
    const char *size = trial.vector ? "3" : "";
    char *source;
    size_t length;
    FILE *text = open_memstream(&source, &length);
    fprintf(text, kernel_start, type_of(trial), size, trial.vector ? "vload3(i, from)" : "from[i]",
            trial.vector ? "vstore3(convert_double3(value), i, out)" : "out[i] = value", type_of(trial), size, size,
            size);
    for (size_t i = 0; i < count; i++)
        fprintf(text, "    if (function == %zu) result = %s;\n", indices[i], math_functions[indices[i]].call);
    fputs("    STORE(result);\n}\n", text);
    fclose(text);
    cl_kernel kernel = build_kernel(source, "");
    free(source);
    return kernel;
}

// Returns the largest error, in ulps.
static double check_round(cl_kernel kernel, Trial trial, size_t index, size_t round) {
    const MathFunction *function = &math_functions[index];
    static double xs[SAMPLES], ys[SAMPLES], got[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        Arguments arguments = sample_arguments(function, trial.single, round * SAMPLES + i);
        xs[i] = arguments.x;
        ys[i] = arguments.y;
    }
    cl_mem x_buffer = make_buffer(sizeof xs, xs), y_buffer = make_buffer(sizeof ys, ys);
    ARG(kernel, 1, x_buffer);
    ARG(kernel, 2, y_buffer);
    ARG(kernel, 3, (cl_uint)index);
    run_kernel(kernel, trial.vector ? SAMPLES / 3 : SAMPLES, 0, got, sizeof got);
    double largest = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        long double exact = function->exact(xs[i], ys[i]);
        double error = ulp_error(got[i], exact, trial.single);
        CHECK(within_bound(function, got[i], exact, trial.single), "%s %s at (%a, %a) is %a, not %La: %.2f ulp",
              type_of(trial), function->call, xs[i], ys[i], got[i], exact, error);
        largest = fmax(largest, error);
    }
    OK(clReleaseMemObject(x_buffer));
    OK(clReleaseMemObject(y_buffer));
    return largest;
}

static void check_function(cl_kernel kernel, Trial trial, size_t index) {
    size_t rounds = number_from_environment("ACCURACY_ROUNDS", 1);
    double largest = check_round(kernel, trial, index, 0);
    for (size_t round = 1; round < rounds; round++) largest = fmax(largest, check_round(kernel, trial, index, round));
    if (rounds > 1) printf("%5.2f ulp: %s %s\n", largest, type_of(trial), math_functions[index].call);
}

static void check_together(Trial trial, const size_t *indices, size_t count) {
    cl_kernel kernel = build_functions(trial, indices, count);
    for (size_t i = 0; i < count; i++) check_function(kernel, trial, indices[i]);
    OK(clReleaseKernel(kernel));
}

static void check_both_precisions(bool vector, bool (*is_chosen)(size_t index)) {
    for (size_t next = 0; next < math_function_count;) {
        size_t indices[FUNCTIONS_PER_KERNEL], count = 0;
        for (; next < math_function_count && count < COUNT(indices); next++)
            if (is_chosen(next)) indices[count++] = next;
        check_together((Trial){true, vector}, indices, count);
        check_together((Trial){false, vector}, indices, count);
    }
}

static bool is_exact(size_t index) { return math_functions[index].ulps == 0; }
static bool is_approximate(size_t index) { return !is_exact(index); }
static bool is_every_fourth(size_t index) { return index % 4 == 0; }

TEST(scalars_that_are_exact) { check_both_precisions(false, is_exact); }
TEST(scalars_that_are_approximate) { check_both_precisions(false, is_approximate); }

// The logarithm's polynomial matters most at the square root of two, and pow magnifies its error most where the result
// is nearly too large. That error counts for the most ulps just below a power of two.
TEST(scalars_at_the_worst_case_of_pow) {
    enum { POINTS = 1 << 16 };
    static double arguments[POINTS][2], got[POINTS];
    for (size_t i = 0; i < POINTS; i++) {
        arguments[i][0] = M_SQRT2 - 1e-8 * (double)i;
        arguments[i][1] = (DBL_MAX_EXP - 0.001) / log2(arguments[i][0]);
    }
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global double *out, global const double2 *in) {
                                        size_t i = get_global_id(0);
                                        out[i] = pow(in[i].x, in[i].y);
                                    }),
                                    "");
    cl_mem buffer = make_buffer(sizeof arguments, arguments);
    ARG(kernel, 1, buffer);
    run_kernel(kernel, POINTS, 0, got, sizeof got);
    for (size_t i = 0; i < POINTS; i++) {
        double error = ulp_error(got[i], powl(arguments[i][0], arguments[i][1]), false);
        CHECK(error <= 16, "pow(%a, %a) is wrong by %.2f ulp", arguments[i][0], arguments[i][1], error);
    }
    OK(clReleaseMemObject(buffer));
    OK(clReleaseKernel(kernel));
}

// Programs such as PyOpenCL's tests allow atan to differ from the host's by one ulp. It would differ by more if its
// errors leant to one side, as they do when an angle is subtracted from a rounded pi / 2.
TEST(scalars_near_a_right_angle_have_no_bias) {
    static cl_float4 got[SAMPLES];
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global float4 * out) {
                                        float x = 0.875f + get_global_id(0) * 0x1p-16f;
                                        out[get_global_id(0)] = (float4)(asin(x), acos(x - 0.75f), atan(2 * x), x);
                                    }),
                                    "");
    run_kernel(kernel, SAMPLES, 0, got, sizeof got);
    double bias[3] = {0};
    for (size_t i = 0; i < SAMPLES; i++) {
        double x = got[i].s[3], exact[] = {asin(x), acos(x - 0.75), atan(2 * x)};
        for (size_t f = 0; f < COUNT(bias); f++) bias[f] += (got[i].s[f] - exact[f]) / FLT_EPSILON / SAMPLES;
    }
    for (size_t f = 0; f < COUNT(bias); f++)
        CHECK(fabs(bias[f]) < 0.15, "function %zu is wrong by %.2f ulp on average", f, bias[f]);
    OK(clReleaseKernel(kernel));
}

// The vector overloads come from a few macros, so testing some of the functions covers them.
TEST(vectors) { check_both_precisions(true, is_every_fourth); }

TEST(half_sines_of_any_finite_angle_are_in_range) {
    static float got[SAMPLES];
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global float *out) {
                                        float x = exp2(127.0f * get_global_id(0) / get_global_size(0));
                                        out[get_global_id(0)] = hypot(half_sin(x), half_cos(x));
                                    }),
                                    "");
    run_kernel(kernel, SAMPLES, 0, got, sizeof got);
    for (size_t i = 0; i < SAMPLES; i++) CHECK(fabsf(got[i] - 1) < 0x1p-10F, "the radius at %zu is %a", i, got[i]);
    OK(clReleaseKernel(kernel));
}

// In a packet this wide, the doubles from a function that is not inlined come back through memory, not in registers.
PROCESS_TEST(wide_packets, "WEFTCL_WIDTH=32") {
    start_opencl();
    for (size_t i = 0; i < math_function_count; i++)
        if (strstr(math_functions[i].call, "rem")) check_together((Trial){0}, &i, 1);
    stop_opencl();
}
