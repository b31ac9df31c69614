// Builds, links and runs the one-line kernels of the front end's tests, and checks their build logs.
#include "tests/harness/front_end.h"

#include "tests/harness/programs.h"

int result_of(const char *source, const char *options) {
    cl_kernel kernel = build_kernel(source, options);
    int result = 0;
    run_kernel(kernel, 1, 1, &result, sizeof result);
    OK(clReleaseKernel(kernel));
    return result;
}

void expect_log(const char *source, const char *options, cl_int status, const char *part) {
    cl_program program = load_program(source);
    EXPECT(try_build(program, options), status);
    char *log = build_log(program);
    if (part)
        EXPECT_CONTAINS(log, part);
    else
        assert_string_equal(log, "");
    free(log);
    OK(clReleaseProgram(program));
}

void expect_failure(const char *source, const char *part) { expect_log(source, "", CL_BUILD_PROGRAM_FAILURE, part); }
void expect_clean(const char *source, const char *options) { expect_log(source, options, CL_SUCCESS, NULL); }

cl_program compile(const char *source) { return compile_source(source, "-cl-std=CL3.0"); }

cl_program link_programs(cl_program first, cl_program second, const char *options, cl_int status) {
    cl_program inputs[] = {first, second};
    cl_program linked = CREATE_WITH_STATUS(status, clLinkProgram, context, 0, NULL, options, 2, inputs, NULL, NULL);
    OK(clReleaseProgram(first));
    OK(clReleaseProgram(second));
    return linked;
}

int run_named(cl_program program, const char *name) {
    cl_kernel kernel = NEW(clCreateKernel, program, name);
    int result = 0;
    run_kernel(kernel, 1, 1, &result, sizeof result);
    OK(clReleaseKernel(kernel));
    return result;
}

void expect_result(const char *source, const char *options, const char *kernel, int wanted) {
    static const char *const ways[] = {"", "-cl-opt-disable", "-g -cl-opt-disable"};
    for (size_t i = 0; i < COUNT(ways); i++) {
        char *all = format_text("%s %s", options, ways[i]);
        cl_program program = build_program(source, all);
        char *log = build_log(program);
        CHECK(!*log, "%s", log);
        int got = run_named(program, kernel);
        CHECK(got == wanted, "got %d, not %d, with '%s' from:\n%s", got, wanted, all, source);
        OK(clReleaseProgram(program));
        free(log);
        free(all);
    }
}
