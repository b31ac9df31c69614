// Searches the floats for the largest error of each approximate maths function of one argument. A kernel does the
// search, by comparing the function with its double version. The host judges what it finds against the exact value.
//
// ACCURACY_STEP=1 tries every float, and prints the largest error of each function.
#include "tests/builtins/maths/harness/reference.h"
#include "tests/harness/test.h"

#include <math.h>

// Each work-item searches the floats whose top bits are its id.
enum { RANGE_BITS = 20, RANGES = 1 << (32 - RANGE_BITS), DEFAULT_STEP = 16411 };

// clang-format off
static const char search_source[] = SOURCE(
    float in_float(float x) { float other; return CALL; }
    double in_double(double x) { double other; return CALL; }

    double ulps_apart(double got, double wanted) {
        if (isnan(wanted) || isnan(got)) return isnan(wanted) && isnan(got) ? 0 : INFINITY;
        if (wanted == 0 || isinf(wanted)) return as_long(got) == as_long(wanted) ? 0 : INFINITY;
        double value = clamp(got, -0x1p128, 0x1p128), target = clamp(wanted, -0x1p128, 0x1p128);
        int exponent = ilogb(max(fabs(target) * (1 - DBL_EPSILON), (double)FLT_MIN));
        return ldexp(fabs(value - target), FLT_MANT_DIG - 1 - exponent);
    }

    kernel void k(global float2 *worst, uint range_bits, uint step) {
        uint range = get_global_id(0);
        double largest = -1;
        float2 found;
        for (uint offset = 0; offset < 1 << range_bits; offset += step) {
            float x = as_float(range << range_bits | offset), got = in_float(x);
            double error = ulps_apart(got, in_double(x));
            if (error > largest) {
                largest = error;
                found = (float2)(x, got);
            }
        }
        worst[range] = found;
    });
// clang-format on

// Returns the largest error, in ulps.
static double check_function(const MathFunction *function, cl_uint step) {
    static cl_float2 worst[RANGES];
    char source[sizeof search_source + 100];
    snprintf(source, sizeof source, "#define CALL %s\n%s", function->call, search_source);
    cl_kernel kernel = build_kernel(source, "");
    ARG(kernel, 1, (cl_uint)RANGE_BITS);
    ARG(kernel, 2, step);
    run_kernel(kernel, RANGES, 0, worst, sizeof worst);
    OK(clReleaseKernel(kernel));

    double largest = 0;
    for (size_t i = 0; i < RANGES; i++) {
        float x = worst[i].s[0], got = worst[i].s[1];
        long double exact = function->exact(x, 0);
        double error = ulp_error(got, exact, true);
        CHECK(within_bound(function, got, exact, true), "%s at %a is %a, not %La: %.2f ulp", function->call, x, got,
              exact, error);
        largest = fmax(largest, error);
    }
    return largest;
}

TEST(largest_errors_are_within_their_bounds) {
    cl_uint step = number_from_environment("ACCURACY_STEP", DEFAULT_STEP);
    for (const MathFunction *function = math_functions; function < math_functions + math_function_count; function++) {
        if (function->shape != OF_X || function->ulps == 0) continue;
        double largest = check_function(function, step);
        if (step != DEFAULT_STEP) printf("%5.2f ulp: float %s\n", largest, function->call);
    }
}
