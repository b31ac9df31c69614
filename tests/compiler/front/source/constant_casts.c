// Tests casts of floating-point constants to integers, which the front end folds. They must saturate, and NaN gives 0.
#include "tests/harness/test.h"

#include <limits.h>

static const char *const builds[] = {"-w", "-w -cl-opt-disable", "-w -cl-std=CL3.0", "-w -cl-std=CLC++"};

static const struct {
    const char *type, *real;
    cl_long wanted;
} casts[] = {
    {"int", "1e20f", INT_MAX},   {"int", "-1e20f", INT_MIN},   {"int", "NAN", 0},
    {"int", "-2.75f", -2},       {"uint", "-1.0f", 0},         {"uint", "INFINITY", UINT_MAX},
    {"char", "-300.0", -128},    {"uchar", "300.0f", 255},     {"short", "1e9f", SHRT_MAX},
    {"long", "1e300", LONG_MAX}, {"long", "-1e30f", LONG_MIN}, {"ulong", "-1e30f", 0},
};

TEST(in_expressions_initialisers_and_vectors) {
    enum { FORMS = 8 };
    char *source;
    size_t size;
    FILE *text = open_memstream(&source, &size);
    fputs("kernel void k(global long *out) {\n", text);
    for (size_t i = 0; i < COUNT(casts); i++)
        fprintf(text,
                "constant %1$s table%3$zu[] = {(%1$s)%2$s}; constant %1$s4 vector%3$zu = (%1$s4)(%2$s);\n"
                "{ %1$s implicit = %2$s; const %1$s folded = (%1$s)%2$s; %1$s4 splat = (%1$s4)(%2$s);\n"
                "  *out++ = (%1$s)%2$s; *out++ = implicit; *out++ = folded; *out++ = splat.w;\n"
                "  *out++ = table%3$zu[get_global_id(0)]; *out++ = vector%3$zu.z;\n"
                "  typedef __typeof__(%2$s) Reals __attribute__((ext_vector_type(2)));\n"
                "  const %1$s2 converted = __builtin_convertvector((Reals)(%2$s), %1$s2);\n"
                "  *out++ = converted[get_global_id(0)]; *out++ = __builtin_convertvector((Reals)(%2$s), %1$s2).y; }\n",
                casts[i].type, casts[i].real, i);
    fputs("}", text);
    fclose(text);
    for (size_t b = 0; b < COUNT(builds); b++) {
        cl_long got[COUNT(casts) * FORMS];
        cl_kernel kernel = build_kernel(source, builds[b]);
        run_kernel(kernel, 1, 1, got, sizeof got);
        for (size_t i = 0; i < COUNT(got); i++)
            CHECK(got[i] == casts[i / FORMS].wanted, "form %zu of (%s)%s gave %ld with %s", i % FORMS,
                  casts[i / FORMS].type, casts[i / FORMS].real, (long)got[i], builds[b]);
        OK(clReleaseKernel(kernel));
    }
    free(source);
}
