// Tests the maths, common and geometric functions of the type half. Each gets all 65,536 halves as its first argument.
#include "tests/builtins/maths/harness/reference.h"
#include "tests/harness/test.h"

#include <math.h>

enum { HALVES = 1 << 16, SAMPLES = HALVES + 1024 + 4, FUNCTIONS_PER_KERNEL = 12 }; // 2, 3 and 4 divide the samples

// Arguments and results travel as floats. An int argument arrives as y.
static const char kernel_start[] =
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    "#define JOIN(a, b) a##b\n#define SIZED(a, b) JOIN(a, b)\n"
    "#define TO_REAL SIZED(convert_half, N)\n"
    "#define vload(i, p) (p)[i]\n#define vstore(value, i, p) (p)[i] = value\n"
    "kernel void k(global float *out, global const float *xs, global const float *ys, uint function) {\n"
    "    size_t i = get_global_id(0);\n"
    "    SIZED(half, N) x = TO_REAL(SIZED(vload, N)(i, xs)), y = TO_REAL(SIZED(vload, N)(i, ys)), other, result = 0;\n"
    "    SIZED(int, N) n = SIZED(convert_int, N)(SIZED(vload, N)(i, ys)), count;\n";

static float half_from_bits(uint16_t bits) {
    _Float16 value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Chooses every half as x, each with a random y, and then the pairs of special values.
static void choose_arguments(Shape shape, float *xs, float *ys) {
    static const uint16_t magnitudes[] = {0,      1,      0x3ff,  0x400,  0x37ff, 0x3800, 0x3bff, 0x3c00,
                                          0x3c01, 0x3e00, 0x4000, 0x4200, 0x6401, 0x7bff, 0x7c00, 0x7e00};
    for (uint32_t i = 0; i < SAMPLES; i++) {
        xs[i] = half_from_bits(i < HALVES ? i : magnitudes[i % 16] | (i & 16) << 11);
        ys[i] = half_from_bits(i < HALVES ? noise(i) : magnitudes[i / 32 % 16] | (i & 512) << 6);
        if (shape == OF_X_N) ys[i] = (float)((int)noise(i) >> (i % 4 ? 25 : 8));
    }
}

static bool is_good(const MathFunction *function, float got, long double exact) {
    if (isnan(exact) || isnan(got)) return isnan(exact) && isnan(got);
    float nearest = (_Float16)exact;
    if (got == nearest) return !signbit(got) == !signbit(nearest);
    // Only a result within a fiftieth of an ulp of a tie may round the other way.
    long double slack = ldexpl(fmaxl(fabsl(exact), 0x1p-14L), -10) / 100;
    return function->ulps && (got == (_Float16)(exact - slack) || got == (_Float16)(exact + slack));
}

static cl_kernel build_functions(const MathFunction *functions, size_t count, size_t step, int size) {
    char *source;
    size_t length;
    FILE *text = open_memstream(&source, &length);
    fprintf(text, "#define N %.0d\n%s", size > 1 ? size : 0, kernel_start);
    for (size_t i = 0; i < count; i += step)
        fprintf(text, "    if (function == %zu) result = %s;\n", i, functions[i].call);
    fputs("    SIZED(vstore, N)(SIZED(convert_float, N)(result), i, out);\n}\n", text);
    fclose(text);
    cl_kernel kernel = build_kernel(source, "");
    free(source);
    return kernel;
}

static void check_function(cl_kernel kernel, const MathFunction *function, int size) {
    static float xs[SAMPLES], ys[SAMPLES], got[SAMPLES];
    choose_arguments(function->shape, xs, ys);
    cl_mem x_buffer = make_buffer(sizeof xs, xs), y_buffer = make_buffer(sizeof ys, ys);
    ARG(kernel, 1, x_buffer);
    ARG(kernel, 2, y_buffer);
    run_kernel(kernel, SAMPLES / size, 0, got, sizeof got);
    for (size_t i = 0; i < SAMPLES; i++) {
        long double exact = function->exact(xs[i], ys[i]);
        CHECK(is_good(function, got[i], exact), "%s at (%a, %a) is %a, not %La", function->call, xs[i], ys[i], got[i],
              exact);
    }
    OK(clReleaseMemObject(x_buffer));
    OK(clReleaseMemObject(y_buffer));
}

// Checks one function in every `step`.
static void check_functions(const MathFunction *functions, size_t count, size_t step, int size) {
    for (size_t first = 0; first < count; first += FUNCTIONS_PER_KERNEL * step) {
        size_t share = count - first < FUNCTIONS_PER_KERNEL * step ? count - first : FUNCTIONS_PER_KERNEL * step;
        cl_kernel kernel = build_functions(functions + first, share, step, size);
        for (size_t i = 0; i < share; i += step) {
            ARG(kernel, 3, (cl_uint)i);
            check_function(kernel, &functions[first + i], size);
        }
        OK(clReleaseKernel(kernel));
    }
}

TEST(functions_of_every_precision) { check_functions(math_functions, math_function_count, 1, 1); }
TEST(functions_of_vectors) { check_functions(math_functions, math_function_count, 5, 3); }

static long double rounded(long double x) { return (_Float16)x; }

static long double next_half(long double x, long double y) {
    if (x == y || isunordered(x, y)) return x == y ? y : NAN;
    if (isinf(x)) return copysignl(65504, x);
    long double step =
        fmaxl(0x1p-24L, ldexpl(1, ilogbl(fabsl(x) + (fabsl(y) > fabsl(x) && x * y >= 0 ? 1 : -1) * 0x1p-30L) - 10));
    return copysignl(x < y ? x + step : x - step, x == 0 ? y : x);
}

// Each is a name, a bound, the call and its exact value. Zeros are made positive where their sign is left open.
// clang-format off
#define OPERATIONS(F)                                                                                                  \
    F(sum, 0, x + y, x + y)                                                                                            \
    F(difference, 0, x - y, x - y)                                                                                     \
    F(product, 0, x * y, x * y)                                                                                        \
    F(chain, 0, (x + y) * y / x, rounded(rounded(x + y) * y) / x)                                                      \
    F(negation, 0, -fabs(x), -fabsl(x))                                                                                \
    F(choice, 0, x < y ? x : -y, x < y ? x : -y)                                                                       \
    F(fused, 0, fma(x, (half)1.5, y), x * 1.5L + y)                                                                    \
    F(contracted, 1, x * (half)1.5 + y, x * 1.5L + y)                                                                  \
    F(mad, 1, mad(x, y, x), x * y + x)                                                                                 \
    F(next, 0, nextafter(x, y), next_half(x, y))                                                                       \
    F(fract, 0, fabs(fract(x, &other)), isinf(x) ? 0 : isnan(x) ? x : fminl(x - floorl(x), 0x1.ffcp-1L))               \
    F(fmin, 0, fmin(x, y) + 0, fminl(x, y) + 0)                                                                        \
    F(fmax, 0, fmax(x, y) + 0, fmaxl(x, y) + 0)                                                                        \
    F(maxmag, 0, fabs(maxmag(x, y)), fmaxl(fabsl(x), fabsl(y)))                                                        \
    F(clamp, 0, clamp(x, (half)-2, (half)3), fminl(fmaxl(x, -2), 3))                                                   \
    F(step, 0, step((half)3, x), !(x < 3))                                                                             \
    F(sign, 0, sign(x), isnan(x) ? 0 : x == 0 ? x : copysignl(1, x))                                                   \
    F(degrees, 1, degrees(x), x * 180 / M_PIl)                                                                         \
    F(radians, 1, radians(x), x * M_PIl / 180)                                                                         \
    F(mix, 1, mix((half)0, x, (half)0.25) + (half)1, rounded(x / 4) + 1)                                               \
    F(nan, 0, nan(SIZED(as_ushort, N)(x)), NAN)                                                                        \
    F(selection, 0, select(x, y, SIZED(convert_short, N)(isless(x, y) | isnan(x))), x < y || isnan(x) ? y : x)         \
    F(bitselect, 0, bitselect(x, -x, (half)-0.0), -x)                                                                  \
    F(normal, 0, fabs(TO_REAL(isnormal(x))), isfinite(x) && fabsl(x) >= 0x1p-14L)                                      \
    F(infinite, 0, fabs(TO_REAL(isinf(x) - isfinite(y))), !isinf(x) != !isfinite(y))                                   \
    F(signbit, 0, fabs(TO_REAL(signbit(x) & isordered(x, y))), signbit(x) && !isunordered(x, y))
#define MEASURES(F)                                                                                                    \
    F(dot, 1, dot((half2)(x, y), (half2)(x, y)), x * x + y * y)                                                        \
    F(length, 1, length((half3)(x, y, x)), sqrtl(2 * x * x + y * y))                                                   \
    F(distance, 1, distance((half4)(x, 0, 0, 0), (half4)(0, 0, 0, y)), sqrtl(x * x + y * y))                           \
    F(normalize, 1, isfinite(x) ? normalize((half2)(x, 3)).x : 0, isfinite(x) ? x / hypotl(x, 3) : 0)                  \
    F(cross, 1, cross((half3)(x, 1, 0), (half3)(1, y, 0)).z, x * y - 1)
// clang-format on
#define EXACT(name, ulps, call, value)                                                                                 \
    static long double exact_##name(long double x, long double y) {                                                    \
        (void)x, (void)y;                                                                                              \
        return value;                                                                                                  \
    }
#define ROW(name, bound, text, value) {.call = #text, .shape = OF_X_Y, .exact = exact_##name, .ulps = bound},
OPERATIONS(EXACT)
MEASURES(EXACT)
static const MathFunction operations[] = {OPERATIONS(ROW)}, measures[] = {MEASURES(ROW)};

TEST(operations_on_scalars) { check_functions(operations, COUNT(operations), 1, 1); }
TEST(operations_on_vectors) { check_functions(operations, COUNT(operations), 1, 4); }
TEST(geometry) { check_functions(measures, COUNT(measures), 1, 1); }
