// Tests that an undefined symbol or an assembly instruction fails a build only if some kernel may reach it.
#include "tests/harness/front_end.h"
#include "tests/harness/programs.h"

// Each source has FAULT as an expression, and reaches it just when ON is 1. Otherwise it gives 7.
static const char *const sources[] = {
    "int unused(void) { return FAULT; } static int hidden(void) { return FAULT; }" GIVES("ON ? unused() : 7"),
    "__attribute__((noinline)) int c(int mode) { return mode == 3 ? FAULT : 7; } int b(int m) { return c(m + 1); }"
    "int a(int m) { return b(2 * m); }" GIVES("a(ON) + a(5) - 7"),
    "constant int modes[] = {1, ON};" GIVES("modes[min(1, 2)] ? FAULT : 7"),
    "int sum(int n) { int s = 7; for (int i = 0; i < n; i++) s += FAULT; return s; }" GIVES("sum(ON)"),
    ("constant char codes[200] = {1, 2, 1, 3, [150] = 9 * ON};"
     "int run(int code, global int *p) { switch (code) { case 9: return FAULT; default: return code + *p; } }"
     "kernel void k(global int *out) { int s = 0; for (int i = 0; i < 200; i++) s += run(codes[i], out); *out = s; }"),
    ("typedef struct { int mode; } Setup; int use(const Setup *s) { return s->mode ? FAULT : 7; }"
     "kernel void k(global int *out) { Setup s = {ON}; *out = use(&s); }"),
};

static const struct {
    const char *definition, *complaint;
} faults[] = {
    {"int absent(int);\n#define FAULT absent(1)", "undefined function 'absent'"},
    {"extern constant int absent[];\n#define FAULT absent[2]", "undefined variable 'absent'"},
    {"#define FAULT ({ int r; asm(\"mov.u32 %0, %%laneid;\" : \"=l\"(r) : : \"vcc\"); r; })", "uses inline assembly"},
};

TEST(a_fault_counts_only_if_it_may_be_reached) {
    for (size_t f = 0; f < COUNT(faults); f++)
        for (size_t s = 0; s < COUNT(sources); s++) {
            char *source = format_text("%s\n%s", faults[f].definition, sources[s]);
            expect_result(source, "-D ON=0", "k", 7);
            expect_log(source, "-D ON=1", CL_BUILD_PROGRAM_FAILURE, faults[f].complaint);
            free(source);
        }
}

TEST(an_address_may_be_passed_and_not_used) {
    expect_result("extern global int absent[]; int get(int own, global int *p) { return own ? 7 : p[0]; }" GIVES(
                      "get(1, absent)"),
                  "-cl-std=CL3.0", "k", 7);
}

TEST(what_depends_on_the_launch_may_be_reached) {
    expect_failure("int absent(void);" GIVES("*out == 12345 ? absent() : 0"), "undefined function");
    expect_failure("int absent(void);" GIVES("get_global_id(0) > 99 ? absent() : 0"), "undefined function");
    expect_failure("int absent(void); kernel void k(global int *out) { int unset; if (!unset) *out = absent(); }",
                   "undefined function");
    expect_log("int absent(void); global int mode; kernel void set(void) { mode = 1; }" GIVES("mode ? absent() : 0"),
               "-cl-std=CL3.0", CL_BUILD_PROGRAM_FAILURE, "undefined function");
}

TEST(the_log_points_to_the_call_that_is_reached) {
    expect_failure(
        "int absent(void); int pick(int first) {\n  if (first) return absent();\n  return absent();\n}" GIVES(
            "pick(0)"),
        "<source>:3:10: error: undefined function 'absent'");
}

#define PICK "int special(void); int pick(int mode) { return mode ? special() : 7; }"

TEST(objects_and_libraries_keep_their_calls_for_the_link) {
    cl_program library = link_programs(compile(PICK GIVES("pick(0)")), compile(""), "-create-library", CL_SUCCESS);
    const char *user =
        "int pick(int); int special(void) { return 9; } kernel void other(global int *p) { *p = pick(1); }";
    cl_program program = link_programs(library, compile(user), "", CL_SUCCESS);
    assert_int_equal(run_named(program, "other"), 9);
    OK(clReleaseProgram(program));

    program = link_programs(compile(PICK), compile("int pick(int);" GIVES("pick(0)")), "", CL_SUCCESS);
    assert_int_equal(run_named(program, "k"), 7);
    OK(clReleaseProgram(program));
    program = link_programs(compile(PICK), compile("int pick(int);" GIVES("pick(1)")), "", CL_LINK_PROGRAM_FAILURE);
    OK(clReleaseProgram(program));
}

TEST(a_stored_object_builds_as_it_would_link) {
    cl_program program = compile(PICK GIVES("pick(0)"));
    for (int round = 0; round < 2; round++) { // the second loads the executable that the first made
        program = reload_binary(program);
        OK(try_build(program, ""));
        assert_int_equal(run_named(program, "k"), 7);
    }
    OK(clReleaseProgram(program));

    program = reload_binary(compile(PICK GIVES("pick(1)")));
    assert_int_equal(try_build(program, ""), CL_BUILD_PROGRAM_FAILURE);
    OK(clReleaseProgram(program));
}
