// Tests separate compilation and linking: objects, libraries, inline functions, embedded headers, link errors, and the
// variables that a program's kernels share.
#include "tests/harness/front_end.h"

#include <stdlib.h>

static void expect_link_failure(const char *first, const char *second, const char *part) {
    cl_program program = link_programs(compile(first), compile(second), "", CL_LINK_PROGRAM_FAILURE);
    char *log = build_log(program);
    EXPECT_CONTAINS(log, part);
    free(log);
    OK(clReleaseProgram(program));
}

#define SHARED_HEADER "inline int twice(int x) { return 2 * x; } static int own(void) { return OWN; }\n"

TEST(objects_and_libraries_link) {
    cl_program library = link_programs(
        compile("#define OWN 1\n" SHARED_HEADER "global int total = 100; int low(void) { return twice(own()); }"),
        compile("kernel void inner(global int *out) { *out += 1000; }"), "-create-library -enable-link-options",
        CL_SUCCESS);
    cl_program main = compile("#define OWN 10\n" SHARED_HEADER
                              "extern global int total; int low(void); kernel void inner(global int *);"
                              "kernel void k(global int *out) { *out = total + low() + twice(own()); inner(out); }");
    cl_program program = link_programs(main, library, "-cl-fast-relaxed-math", CL_SUCCESS);
    assert_int_equal(run_named(program, "k"), 1122);
    assert_int_equal(run_named(program, "inner"), 1000);
    assert_int_equal(INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), 2);
    OK(clReleaseProgram(program));
}

#define APART "inline __attribute__((noinline)) int thrice(int x) { return 3 * x; }\n"

TEST(objects_share_an_inline_function_that_is_never_inlined) {
    const char *others[] = {
        APART "int part(void) { return thrice(2); }",
        APART "int part(void) { return thrice(2); } kernel void second(global int *out) { *out = thrice(1); }",
        APART "int part(void) { return 6; } int whole(void); kernel void second(global int *out) { *out = whole(); }",
    };
    for (size_t i = 0; i < COUNT(others); i++) {
        cl_program main = compile(APART "int part(void); int whole(void) { return thrice(10) + part(); }"
                                        "kernel void k(global int *out) { *out = whole(); }");
        cl_program program = link_programs(main, compile(others[i]), "", CL_SUCCESS);
        assert_int_equal(run_named(program, "k"), 36);
        OK(clReleaseProgram(program));
    }
}

TEST(a_library_defines_its_own_inline_functions) {
    cl_program program = link_programs(compile("int part(void); kernel void k(global int *out) { *out = part(); }"),
                                       compile(APART "int part(void) { return thrice(2); }"), "", CL_SUCCESS);
    assert_int_equal(run_named(program, "k"), 6);
    OK(clReleaseProgram(program));
}

TEST(link_errors_name_the_symbol) {
    expect_link_failure("int other(void) { return 1; }",
                        "int absent(void);\nkernel void k(global int *out) {\n  *out = absent();\n}",
                        "<source>:3:10: error: undefined function 'absent'");
    expect_link_failure("int twin(void) { return 1; }", "int twin(void) { return 2; }", "twin");
    expect_link_failure("int b(void); int a(void) { return b(); }",
                        "int a(void); int b(void) { return a(); } kernel void k(global int *out) { *out = a(); }",
                        "recursively");
}

TEST(embedded_headers_include_each_other) {
    cl_program headers[] = {load_program("#include \"inner.h\"\n#include \"../top.h\""),
                            load_program("#define INNER 5"), load_program("#define TOP 30"),
                            load_program("#error the first of a name counts")};
    const char *names[] = {"sub/outer.h", "sub/inner.h", "top.h", "top.h"};
    cl_program object = load_program("#include <sub/outer.h>\nkernel void k(global int *out) { *out = INNER + TOP; }");
    OK(clCompileProgram(object, 0, NULL, "", COUNT(headers), headers, names, NULL, NULL));
    cl_program program = link_programs(object, compile(""), "", CL_SUCCESS);
    assert_int_equal(run_named(program, "k"), 35);
    for (size_t i = 0; i < COUNT(headers); i++) OK(clReleaseProgram(headers[i]));
    OK(clReleaseProgram(program));
}

TEST(kernels_share_variables_but_programs_do_not) {
    const char *source = SOURCE(
        constant int steps[] = {3, 7}; global char small = 1; global long16 wide = (long16)(2);
        global int counts[3] = {10, 20, 30}; global int *global counter = &counts[1];
        constant int *global stride = &steps[1]; global int *constant last = &counts[2]; int calls(void) {
            static global int count;
            return ++count;
        } kernel void change(global int *out) {
            *counter += *stride;
            *last += small++;
            *out = calls();
        } kernel void look(global int *out) {
            bool placed = counter == &counts[1] && stride == &steps[1] && (ulong)&wide % 128 == 0 && wide.sf == 2;
            *out = placed ? counts[1] * 100 + counts[2] : -1;
        });
    cl_program first = build_program(source, "-cl-std=CL3.0"), second = build_program(source, "-cl-std=CL3.0");
    assert_int_equal(run_named(first, "change"), 1);
    assert_int_equal(run_named(first, "change"), 2);
    assert_int_equal(run_named(first, "look"), 3433);
    assert_int_equal(run_named(second, "look"), 2030);
    OK(clReleaseProgram(first));
    OK(clReleaseProgram(second));
}
