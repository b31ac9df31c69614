// Checks the values of the half_*, native_* and fast_* functions, for scalars and vectors. The half_* and fast_* ones
// must keep the specification's bounds. It sets none for native_*, so those must keep the bounds in the manual.
#include "tests/builtins/maths/harness/reference.h"
#include "tests/harness/test.h"

#include <float.h>
#include <math.h>

enum { SAMPLES = 3072, HALF_ULPS = 8192 }; // Every vector size divides the number of samples.

typedef struct {
    const char *call;      // An OpenCL C expression in x and y.
    const char *full_call; // The entry of math_functions that it approximates.
    double ulps;           // 0 means correctly rounded.
    double largest;        // If not zero, the bound holds for finite x only up to this magnitude.
    // If set, this takes the place of `ulps`.
    long double (*absolute_bound)(long double x);
} FastForm;

static long double sine_bound(long double x) { return 0x1p-19L + 0x1p-23L * fabsl(x); }

// The error of a quotient of two values that each keep sine_bound. Very near a pole there is no bound.
static long double tangent_bound(long double x) {
    return sine_bound(x) * (1 + fabsl(tanl(x))) / fmaxl(fabsl(cosl(x)) - sine_bound(x), 0);
}

static const FastForm half_forms[] = {
    {"half_cos(x)", "cos(x)", HALF_ULPS, 0x1p16, NULL}, {"half_sin(x)", "sin(x)", HALF_ULPS, 0x1p16, NULL},
    {"half_tan(x)", "tan(x)", HALF_ULPS, 0x1p16, NULL}, {"half_exp(x)", "exp(x)", .ulps = HALF_ULPS},
    {"half_exp2(x)", "exp2(x)", .ulps = HALF_ULPS},     {"half_exp10(x)", "exp10(x)", .ulps = HALF_ULPS},
    {"half_log(x)", "log(x)", .ulps = HALF_ULPS},       {"half_log2(x)", "log2(x)", .ulps = HALF_ULPS},
    {"half_log10(x)", "log10(x)", .ulps = HALF_ULPS},   {"half_powr(x, y)", "powr(x, y)", .ulps = HALF_ULPS},
    {"half_divide(x, y)", "x / y", .ulps = HALF_ULPS},  {"half_recip(x)", "1 / x", .ulps = HALF_ULPS},
    {"half_sqrt(x)", "sqrt(x)", .ulps = HALF_ULPS},     {"half_rsqrt(x)", "rsqrt(x)", .ulps = HALF_ULPS},
};

static const FastForm native_forms[] = {
    {"native_cos(x)", "cos(x)", 0, 0x1p22, sine_bound},
    {"native_sin(x)", "sin(x)", 0, 0x1p22, sine_bound},
    {"native_tan(x)", "tan(x)", 0, 0x1p22, tangent_bound},
    {"native_exp(x)", "exp(x)", .ulps = 128},
    {"native_exp2(x)", "exp2(x)", .ulps = 64},
    {"native_exp10(x)", "exp10(x)", .ulps = 128},
    {"native_log(x)", "log(x)", .ulps = 24},
    {"native_log2(x)", "log2(x)", .ulps = 24},
    {"native_log10(x)", "log10(x)", .ulps = 24},
    {"native_powr(x, y)", "powr(x, y)", .ulps = 2048},
    {"native_divide(x, y)", "x / y", .ulps = 0},
    {"native_recip(x)", "1 / x", .ulps = 0},
    {"native_sqrt(x)", "sqrt(x)", .ulps = 0},
    {"native_rsqrt(x)", "rsqrt(x)", .ulps = 6},
};

static const MathFunction *find_function(const char *call) {
    for (size_t i = 0; i < math_function_count; i++)
        if (strcmp(math_functions[i].call, call) == 0) return &math_functions[i];
    FAIL("%s has no reference", call);
}

// Builds a kernel that computes the expression whose number it is given. The expressions see `size` consecutive
// arguments as the vectors x and y, and a scalar result goes into every component.
static cl_kernel build_calls(const char *const *calls, size_t count, int size) {
    char *source;
    size_t length;
    FILE *text = open_memstream(&source, &length);
    int n = size > 1 ? size : 0; // "%.0d" prints nothing for zero.
    fprintf(text,
            "#define vload(i, p) (p)[i]\n#define vstore(value, i, p) (p)[i] = value\n"
            "kernel void k(global float *out, global const float *xs, global const float *ys, uint call) {\n"
            "    size_t i = get_global_id(0);\n"
            "    float%.0d x = vload%.0d(i, xs), y = vload%.0d(i, ys), result = 0;\n",
            n, n, n);
    for (size_t i = 0; i < count; i++) fprintf(text, "    if (call == %zu) result = %s;\n", i, calls[i]);
    fprintf(text, "    vstore%.0d(result, i, out);\n}\n", n);
    fclose(text);
    return kernel_for_test(free_later(source), "");
}

static float xs[SAMPLES], ys[SAMPLES], got[SAMPLES];

static void run_call(cl_kernel kernel, size_t call, int size) {
    ARG(kernel, 1, release_later(make_buffer(sizeof xs, xs)));
    ARG(kernel, 2, release_later(make_buffer(sizeof ys, ys)));
    ARG(kernel, 3, (cl_uint)call);
    run_kernel(kernel, SAMPLES / size, 0, got, sizeof got);
}

static bool is_near(const FastForm *form, float result, float x, long double exact) {
    if (form->absolute_bound && !isnan(exact)) return fabsl(result - exact) <= form->absolute_bound(x);
    return ulp_error(result, exact, true) <= fmax(form->ulps, 0.5);
}

// An inexact form may treat a subnormal argument as zero, and may give zero where a subnormal would be near enough.
static bool is_allowed(const FastForm *form, const MathFunction *function, float result, float x, float y) {
    long double exact = function->exact(x, y);
    if (is_near(form, result, x, exact)) return true;
    if (form->ulps == 0) return false;
    if (result == 0 && fabsl(exact) < FLT_MIN + form->ulps * FLT_TRUE_MIN) return true;
    return fabsf(x) < FLT_MIN && is_near(form, result, x, function->exact(copysignf(0, x), y));
}

static void check_forms(const FastForm *forms, size_t count, int size) {
    const char **calls = free_later(calloc(count, sizeof *calls));
    for (size_t i = 0; i < count; i++) calls[i] = forms[i].call;
    cl_kernel kernel = build_calls(calls, count, size);
    for (const FastForm *form = forms; form < forms + count; form++) {
        const MathFunction *function = find_function(form->full_call);
        for (size_t i = 0; i < SAMPLES; i++) {
            Arguments arguments = sample_arguments(function, true, i);
            xs[i] = (float)arguments.x;
            ys[i] = (float)arguments.y;
            if (form->largest && isfinite(xs[i])) xs[i] = fmodf(xs[i], (float)form->largest);
        }
        run_call(kernel, form - forms, size);
        for (size_t i = 0; i < SAMPLES; i++)
            CHECK(is_allowed(form, function, got[i], xs[i], ys[i]), "%s of size %d at (%a, %a) is %a, not %La",
                  form->call, size, xs[i], ys[i], got[i], function->exact(xs[i], ys[i]));
    }
}

// One macro makes all of a function's vector overloads, so one size stands for them all.
TEST(half_scalars) { check_forms(half_forms, COUNT(half_forms), 1); }
TEST(half_vectors) { check_forms(half_forms, COUNT(half_forms), 3); }
TEST(native_scalars) { check_forms(native_forms, COUNT(native_forms), 1); }
TEST(native_vectors) { check_forms(native_forms, COUNT(native_forms), 3); }

// A vector's components are of about one magnitude, which keeps the sum of their squares within a float's range.
// Some are zero, as are the first vectors altogether.
static float sample_component(size_t index, int size, uint32_t seed) {
    if (index < 12 || noise(index + seed) % 16 == 0) return 0;
    int exponent = (int)(noise(index / size) % 64) - 32;
    return ldexpf((float)(int32_t)noise(index + seed + SAMPLES), exponent - 31);
}

static long double exact_distance(const float *p, const float *q, int size) {
    long double sum = 0;
    for (int i = 0; i < size; i++) sum += ((long double)p[i] - q[i]) * ((long double)p[i] - q[i]);
    return sqrtl(sum);
}

TEST(geometric_functions_of_every_size) {
    static const char *const calls[] = {"fast_length(x)", "fast_distance(x, y)", "fast_normalize(x)"};
    static const float origin[4];
    for (int size = 1; size <= 4; size++) {
        const double bounds[] = {8191.5 + size, 8191.5 + 2 * size, 8192 + size};
        cl_kernel kernel = build_calls(calls, COUNT(calls), size);
        for (size_t i = 0; i < SAMPLES; i++) {
            xs[i] = sample_component(i, size, SAMPLES);
            ys[i] = sample_component(i, size, 3 * SAMPLES);
        }
        for (size_t call = 0; call < COUNT(calls); call++) {
            run_call(kernel, call, size);
            for (size_t i = 0; i < SAMPLES; i++) {
                size_t first = i - i % size;
                long double length = exact_distance(xs + first, origin, size);
                long double exact[] = {length, exact_distance(xs + first, ys + first, size),
                                       length == 0 ? xs[i] : xs[i] / length};
                CHECK(ulp_error(got[i], exact[call], true) <= bounds[call], "%s of size %d at %zu is %a, not %La",
                      calls[call], size, i, got[i], exact[call]);
            }
        }
    }
}
