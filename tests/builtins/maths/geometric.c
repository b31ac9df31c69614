// Tests the geometric functions on vectors whose sum of squares is out of range.
#include "tests/harness/test.h"

#include <math.h>

TEST(normalize_keeps_small_components_of_huge_vectors) {
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global double *out, float f, double d) {
                                        out[0] = normalize((float2)(f, 0x1.234568p-40f)).y;
                                        out[1] = normalize((double2)(d, 0x1.23456789abcdep-400)).y;
                                    }),
                                    "");
    ARG(kernel, 1, 0x1p70F);
    ARG(kernel, 2, 0x1p600);
    double got[2];
    run_kernel(kernel, 1, 1, got, sizeof got);
    CHECK(fabs(got[0] - 0x1.234568p-110) <= 4 * 0x1p-133, "the float is %a", got[0]);
    CHECK(fabs(got[1] - 0x1.23456789abcdep-1000) <= 6 * 0x1p-1052, "the double is %a", got[1]);
    OK(clReleaseKernel(kernel));
}
