// Tests behaviour that OpenCL C leaves undefined, but that kernels written for GPUs rely on: casts saturate,
// uninitialised variables are zero, and very large private arrays work.
#include "tests/harness/noisy_kernel.h"

#include <math.h>

static const double reals[] = {NAN,     -NAN,   INFINITY, -INFINITY, 0x1p31, -0x1p31, 0x1p32,       0x1p63,
                               -0x1p63, 0x1p64, 1e30,     -1e30,     127.5,  128,     -129,         255.5,
                               256,     -0.75,  -1,       32768,     65504,  -40000,  0x1p31 - 128, 3.75};

static cl_ulong saturated(double real, int bits, bool is_signed) {
    long double beyond = ldexpl(1, bits - is_signed), low = is_signed ? -beyond : 0;
    long double clamped = isnan(real) ? 0 : fminl(fmaxl(truncl(real), low), beyond - 1);
    return is_signed ? (cl_ulong)(cl_long)clamped : (cl_ulong)clamped;
}

static void expect_saturation(const char *real, const char *form) {
    enum { TYPES = 8 };
    static const char text[] = "kernel void k(global ulong *out, global const double *in) {\n"
                               "    %s x = in[get_global_id(0)];\n"
                               "    out += 8 * get_global_id(0);\n"
                               "#define TO(type) *out++ = %s;\n"
                               "    TO(char) TO(uchar) TO(short) TO(ushort) TO(int) TO(uint) TO(long) TO(ulong)\n"
                               "}";
    cl_kernel kernel = kernel_for_test(free_later(format_text(text, real, form)), "");
    ARG(kernel, 1, release_later(make_buffer(sizeof reals, reals)));
    cl_ulong got[COUNT(reals)][TYPES];
    run_kernel(kernel, COUNT(reals), 0, got, sizeof got);
    for (size_t i = 0; i < COUNT(reals); i++) {
        double x = !strcmp(real, "half") && fabs(reals[i]) > 65504 ? reals[i] * INFINITY : reals[i];
        for (int type = 0; type < TYPES; type++)
            CHECK(got[i][type] == saturated(x, 8 << type / 2, type % 2 == 0), "%s of the %s %g gives %#lx for type %d",
                  form, real, x, got[i][type], type);
    }
}

TEST(casts_saturate) {
    expect_saturation("half", "(type)x");
    expect_saturation("float", "(type)x");
    expect_saturation("double", "(type)x");
}

TEST(conversions_saturate_without_being_asked) {
    expect_saturation("float", "convert_##type(x)");
    expect_saturation("double", "convert_##type##4_rtz((double4)x).z");
    expect_saturation("float", "__builtin_convertvector((float2)x, type##2).y");
}

TEST(unset_variables_are_zero) {
    const char *source = NOISY_KERNEL({
        uint g = get_global_id(0), sum, count;
        float4 vector;
        struct {
            char tag;
            long wide;
            int last __attribute__((aligned(16))); // so that padding follows
        } record;
        global uint *pointer;
        for (uint i = 0; i < n; i++) {
            uint fresh;
            if (i == 0) fresh = 100;
            sum += fresh + in[g];
            vector.y += 1;
            record.wide++;
        }
        if (g % 2) count = 7, pointer = out;
        out[g] = sum + count + (uint)(vector.x + vector.y) + record.tag + record.wide + !pointer;
    });
    cl_uint got[64];
    run_on_noise(kernel_for_test(source, ""), (Range){.global = {64}}, 3, got, sizeof got);
    EXPECT_EACH(got, 64, 100 + 3 * noise(i) + (i % 2 ? 7 : 1) + 6);
}

// Only the ends of the arrays are touched, so they take little memory.
static void expect_large_arrays(size_t length, size_t group, const char *between) {
    cl_kernel kernel =
        kernel_for_test(free_later(format_text(
                            "kernel void k(global uint *out, global const uint *in, uint n) {"
                            "    uint own[%zu], g = get_global_id(0);"
                            "    own[n] = g; own[%zu - n] = in[g]; %s; out[g] = own[in[0] ? n : 0] + own[%zu - 3]; }",
                            length, length, between, length)),
                        "");
    static cl_uint got[1024];
    run_on_noise(kernel, (Range){.global = {group}, .local = {group}}, 3, got, sizeof got);
    EXPECT_EACH(got, group, i + noise(i));
}

TEST(large_private_arrays_are_accepted) {
    expect_large_arrays(128 << 10, 1024, "barrier(CLK_LOCAL_MEM_FENCE)");
    expect_large_arrays(20 << 20, 8, "");
}
