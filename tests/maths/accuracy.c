// The math functions against the specification's error bounds and edge cases.
#include "tests/maths/support/reference.h"
#include "tests/support/test.h"

#include <math.h>
#include <string.h>

enum { SAMPLES = 6144 };

// Arguments and results travel as doubles, which hold every float and int.
static const char kernel_template[] =
    "#define TO_REAL convert_%s%s\n"
    "#define LOAD(from) %s\n"
    "#define STORE(value) %s\n"
    "kernel void k(global double *out, global const double *xs, global const double *ys) {\n"
    "    size_t i = get_global_id(0);\n"
    "    %s%s x = TO_REAL(LOAD(xs)), y = TO_REAL(LOAD(ys)), other;\n"
    "    int%s n = convert_int%s(LOAD(ys)), count;\n"
    "    STORE(%s);\n"
    "}\n";

static void check_function(const MathFunction *function, bool single, bool vector, const char *options) {
    static double xs[SAMPLES], ys[SAMPLES], got[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        Arguments arguments = sample_arguments(function, single, i);
        xs[i] = arguments.x;
        ys[i] = arguments.y;
    }
    const char *type = single ? "float" : "double", *size = vector ? "3" : "";
    char *source = format_text(kernel_template, type, size, vector ? "vload3(i, from)" : "from[i]",
                               vector ? "vstore3(convert_double3(value), i, out)" : "out[i] = value", type, size, size,
                               size, function->call);
    cl_kernel kernel = build_kernel(source, options);
    cl_mem x_buffer = make_buffer(sizeof xs, xs), y_buffer = make_buffer(sizeof ys, ys);
    ARG(kernel, 1, x_buffer);
    ARG(kernel, 2, y_buffer);
    run_kernel(kernel, vector ? SAMPLES / 3 : SAMPLES, 0, got, sizeof got);
    for (size_t i = 0; i < SAMPLES; i++) {
        long double exact = function->exact(xs[i], ys[i]);
        CHECK(within_bound(function, got[i], exact, single), "%s%s %s at (%a, %a) is %a, not %La: %.2f ulp", type, size,
              function->call, xs[i], ys[i], got[i], exact, ulp_error(got[i], exact, single));
    }
    OK(clReleaseMemObject(x_buffer));
    OK(clReleaseMemObject(y_buffer));
    OK(clReleaseKernel(kernel));
    free(source);
}

static void check_both_precisions(bool vector, size_t stride) {
    for (size_t i = 0; i < math_function_count; i += stride) {
        check_function(&math_functions[i], true, vector, "");
        check_function(&math_functions[i], false, vector, "");
    }
}

TEST(scalars) { check_both_precisions(false, 1); }

// Vector overloads come from a few macros, so a share of the functions covers them.
TEST(vectors) { check_both_precisions(true, 4); }

PROCESS_TEST(without_fma, "WEFTCL_ISA=x86-64-v2") {
    start_opencl();
    check_both_precisions(false, 1);
    stop_opencl();
}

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

// So many doubles come back from the seldom-called functions through memory, not in registers.
PROCESS_TEST(wide_packets, "WEFTCL_WIDTH=32") {
    start_opencl();
    for (size_t i = 0; i < math_function_count; i++)
        if (strstr(math_functions[i].call, "rem")) check_function(&math_functions[i], false, false, "");
    stop_opencl();
}
