// Tests programs that give the names of built-in functions to their own kernels, functions, variables and macros.
#include "tests/harness/front_end.h"

#include <unistd.h>

static const char *const languages[] = {"", "-cl-std=CL3.0", "-cl-std=CLC++2021"};

static void expect_in_each_language(const char *source, const char *kernel, int wanted) {
    for (size_t i = 0; i < COUNT(languages); i++) expect_result(source, languages[i], kernel, wanted);
}

TEST(a_kernel_calls_the_built_in_of_its_name) {
    expect_in_each_language(
        "kernel void normalize(global int *out) { *out = 9 * normalize((float2)((float)*out, 4)).y; }", "normalize", 9);
    expect_in_each_language("kernel void max(global int *out) { *out = max(*out, 5); }\n"
                            "kernel void k(global int *out) { max(out); *out += max(20u, 10u); }",
                            "k", 25);
    expect_in_each_language("kernel void barrier(global int *out) { barrier(CLK_LOCAL_MEM_FENCE); *out = 3; }",
                            "barrier", 3);
    expect_result("kernel void to_global(global int *out) { int *any = out; *to_global(any) = 4; }", "-cl-std=CL2.0",
                  "to_global", 4);
    expect_clean("kernel void read_pipe(read_only pipe int p, global int *out) { read_pipe(p, out); }",
                 "-cl-std=CL2.0");
}

TEST(any_name_serves_for_any_kind_of_thing) {
    static const char *const names[] = {"bit_reverse", "dot_acc_sat", "length", "popcnt", "counter32_t",
                                        "read_pipe",   "printf",      "sin",    "memcpy"};
    static const char *const forms[] = {
        "constant int NAME[] = {7, 8};" GIVES("NAME[1 + *out]"),
        "uint NAME(uint x) { return x + 1; }" GIVES("NAME(7)"),
        "static uint NAME(uint x) { return x + 8; }" GIVES("NAME(get_global_id(0))"),
        "typedef struct { int a, b; } NAME; constant NAME pair = {7, 8};" GIVES("pair.b"),
        "enum { NAME = 8 };" GIVES("NAME"),
    };
    for (size_t n = 0; n < COUNT(names); n++) {
        char *options = format_text("-D NAME=%s %s", names[n], languages[n % COUNT(languages)]);
        for (size_t f = 0; f < COUNT(forms); f++) CHECK(result_of(forms[f], options) == 8, "%s: %s", options, forms[f]);
        expect_result("kernel void NAME(global int *out) { *out = 8; }", options, names[n], 8);
        free(options);
    }
}

TEST(a_variable_does_not_hide_a_function_from_a_call) {
    expect_in_each_language("constant float step = 2; kernel void k(global int *out) {"
                            "  float dot = dot((float2)(1, 2), (float2)(3, 4)); *out = dot + step(step, 3.0f); }",
                            "k", 12);
}

TEST(macros_come_first) {
    expect_result("#define min(a, b) 30\n" GIVES("min(1, 2) + (min)(1, 2) + printf(\"x\") + format"),
                  "-D printf(...)=400 -D format=5000", "k", 5431);
}

TEST(the_programs_own_definition_wins_where_it_fits) {
    // These have the parameters of a built-in. Unlike it, they rotate right, are signed, and have a side effect.
    expect_in_each_language("uint rotate(uint x, uint n) { return x >> n | x << (32 - n); }" GIVES("rotate(64, 2)"),
                            "k", 16);
    expect_in_each_language("int abs(int x) { return x < 0 ? -x : x; }" GIVES("abs(-3) - 5 < 0"), "k", 1);
    expect_result("global int calls; int clz(int x) { return calls += x; }" GIVES("(clz(1), clz(1), calls)"),
                  "-cl-std=CL3.0", "k", 2);
    expect_in_each_language("static float min(float a, float b) { return a + b; }" GIVES("min(2.0f, 5)"), "k", 7);
}

TEST(other_calls_go_to_the_built_in) {
    expect_in_each_language("int max(int a, int b) { return 100; }" GIVES("max(1, 2) + 2 * max(1.5f, 2.5f)"), "k", 105);
    expect_in_each_language("float mix(float a, float b) { return mix(a, b, 0.5f); }" GIVES("mix(2, 6)"), "k", 4);
    expect_result("int sqrt(int x) { return sqrt((float)x); } float fabs(float x) { return 2 * fabs(x); }" GIVES(
                      "sqrt(49) + fabs(-10.0f)"),
                  "", "k", 27);
    expect_in_each_language("void atomic_add(volatile global float *p, float x) { *p = 0; }"
                            "kernel void k(global int *out) { atomic_add(out, 2); atomic_add((global uint *)out, 3); }",
                            "k", 5);
    expect_result("__attribute__((overloadable)) short max(short a, short b) { return 0; }" GIVES("max(70000, 1)"), "",
                  "k", 70000);
}

TEST(the_c_librarys_names_mean_nothing_to_the_optimiser) {
    expect_result("__attribute__((noinline)) double sin(double x) { return x + 1; }"
                  "__attribute__((noinline)) float sqrtf(float x) { return 10 * x; }"
                  "__attribute__((noinline)) size_t strlen(constant char *text) { return 100; }" GIVES(
                      "sin(0.0) + sqrtf(4) + strlen(\"\")"),
                  "", "k", 141);
    expect_result(
        "typedef struct { int a[300]; } Big;"
        "kernel void memcpy(global int *out) { Big a = {{1, 2}}, b; a.a[*out] = 6; b = a; *out = b.a[*out]; }",
        "", "memcpy", 6);
}

TEST(a_built_in_may_be_declared_again) {
    expect_in_each_language("float sqrt(float); uint min(uint, uint);" GIVES("sqrt(16.0f) + min(-1u, 10u)"), "k", 14);
}

TEST(cxx_finds_built_ins_in_the_global_namespace) {
    expect_result(
        "namespace my { using ::max; int min(int a, int b) { return ::min(a, b) + 10; } }\n"
        "template <class T> T twice(T x) { return 2 * abs(x); }" GIVES("my::min(1, 2) + my::max(1, 2) + twice(-50)"),
        "-cl-std=CLC++2021", "k", 113);
}

#define PRINTS(text) "*out = 1 + printf(\"" text "%d\", 5);"

static void expect_printed(cl_program program, const char *kernel, const char *wanted) {
    begin_capture(STDOUT_FILENO);
    int result = run_named(program, kernel);
    char *printed = end_capture();
    assert_string_equal(printed, wanted);
    assert_int_equal(result, 1);
    free(printed);
    OK(clReleaseProgram(program));
}

TEST(a_kernel_named_printf_prints) {
    const char *source = "kernel void printf(global int *out) {" PRINTS("own") "}";
    expect_printed(build_program(source, ""), "printf", "own5");
    expect_printed(build_program(source, "-g -cl-opt-disable"), "printf", "own5");
    const char *other = "kernel void k(global int *out) {" PRINTS("other") "}";
    expect_printed(link_programs(compile(source), compile(other), "", CL_SUCCESS), "k", "other5");
    expect_printed(
        build_program("int printf(constant char *, ...); kernel void k(global int *out) {" PRINTS("") "}", ""), "k",
        "5");
}

TEST(each_object_gets_what_it_declared) {
    cl_program library =
        link_programs(compile("uint rotate(uint x, uint n) { return x >> n; } constant int bit_reverse[] = {1000};"),
                      compile("kernel void clamp(global int *out) { *out = clamp(rotate(1u, 4u), 0u, 99u); }"),
                      "-create-library", CL_SUCCESS);
    cl_program object =
        compile("uint rotate(uint, uint); float sqrt(float); extern constant int bit_reverse[];"
                "kernel void clamp(global int *); kernel void k(global int *out) {"
                "  clamp(out); *out += rotate(400u, 2u) + bit_reverse[0] + clamp(sqrt(4.0f), 0.0f, 9.0f); }");
    cl_program program = link_programs(object, library, "", CL_SUCCESS);
    assert_int_equal(run_named(program, "clamp"), 16);
    assert_int_equal(run_named(program, "k"), 1118);
    OK(clReleaseProgram(program));
}
