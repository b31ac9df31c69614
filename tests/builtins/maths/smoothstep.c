// Checks the values of smoothstep in every precision: for scalars, for vectors, and for vectors with scalar edges.
#include "tests/harness/test.h"

#include <math.h>

enum { SAMPLES = 1024, FORMS = 3 };

// Each work-item has one pair of edges and four values of x. Doubles carry the arguments and results of every type.
static const char source[] = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" SOURCE(
    kernel void k(global double4 *out, global const double2 *edges, global const double4 *xs) {
        size_t i = get_global_id(0), count = get_global_size(0);
        T low = edges[i].x, high = edges[i].y;
        T4 x = TO_T4(xs[i]);
        out[i] = (double4)(smoothstep(low, high, x.s0), smoothstep(low, high, x.s1), smoothstep(low, high, x.s2),
                           smoothstep(low, high, x.s3));
        out[i + count] = convert_double4(smoothstep((T4)low, (T4)high, x));
        out[i + 2 * count] = convert_double4(smoothstep(low, high, x));
    });

// A multiple of 1/128 from -8 to 8, which every type holds exactly.
static double sample(uint32_t seed) { return (double)(noise(seed) % 2048) / 128 - 8; }

static void check_smoothstep(const char *type, double tolerance) {
    static double edges[SAMPLES / 4][2], xs[SAMPLES], got[FORMS][SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) xs[i] = sample(i);
    for (size_t i = 0; i < SAMPLES / 4; i++) {
        double a = sample(SAMPLES + 2 * i), b = sample(SAMPLES + 2 * i + 1);
        edges[i][0] = fmin(a, b);
        edges[i][1] = fmax(a, b) + 1.0 / 128;
        const double special[] = {edges[i][0], edges[i][1], -INFINITY, INFINITY};
        if (i < 16) xs[4 * i + i % 4] = special[i / 4];
    }
    char *options = free_later(format_text("-DT=%s -DT4=%s4 -DTO_T4=convert_%s4", type, type, type));
    cl_kernel kernel = kernel_for_test(source, options);
    ARG(kernel, 1, release_later(make_buffer(sizeof edges, edges)));
    ARG(kernel, 2, release_later(make_buffer(sizeof xs, xs)));
    run_kernel(kernel, SAMPLES / 4, 0, got, sizeof got);
    for (size_t i = 0; i < SAMPLES; i++) {
        double low = edges[i / 4][0], high = edges[i / 4][1];
        long double t = fminl(fmaxl((xs[i] - low) / (long double)(high - low), 0), 1), exact = t * t * (3 - 2 * t);
        // At the edges and beyond, the result is exactly 0 or 1.
        double allowed = t == 0 || t == 1 ? 0 : tolerance;
        for (int form = 0; form < FORMS; form++)
            CHECK(fabsl(got[form][i] - exact) <= allowed, "form %d of smoothstep(%a, %a, %a) is %a, not %La", form, low,
                  high, xs[i], got[form][i], exact);
    }
}

// The specification has a bound only for float. The others are a few roundings of a double, and one of a half.
TEST(floats) { check_smoothstep("float", 1e-5); }
TEST(doubles) { check_smoothstep("double", 0x1p-50); }
TEST(halves) { check_smoothstep("half", 0x1p-12 + 1e-6); }
