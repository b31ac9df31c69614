// Tests the setting WEFTCL_BUILD_OPTIONS, which adds options to every build of source.
#include "tests/harness/programs.h"

#include <sys/wait.h>
#include <unistd.h>

static void CL_CALLBACK ignore_build(cl_program program, void *unused) { (void)program, (void)unused; }

PROCESS_TEST(they_reach_builds_and_compilations, "WEFTCL_BUILD_OPTIONS=-D FACTOR=\"2 * 3\" -cl-std=CL3.0") {
    start_opencl();
    const char *source = "global uint factor = FACTOR;" RAMP("i * factor");
    build_and_expect_ramp(source, NULL, 6);
    cl_program object = compile_source(source, "-w");
    assert_string_equal(free_later(INFO_TEXT(clGetProgramBuildInfo, object, device, CL_PROGRAM_BUILD_OPTIONS)), "-w");
    cl_program linked = NEW(clLinkProgram, context, 0, NULL, "", 1, &object, ignore_build, NULL);
    expect_ramp(linked, 6);
    OK(clReleaseProgram(linked));
    OK(clReleaseProgram(object));
    stop_opencl();
}

PROCESS_TEST(they_override_the_programs_own, "WEFTCL_BUILD_OPTIONS=-DFACTOR=3 -U GONE -cl-std=CL3.0") {
    start_opencl();
    cl_program program = build_program("#ifdef GONE\n#error\n#endif\n" RAMP("i * FACTOR * __OPENCL_C_VERSION__"),
                                       "-Werror -D FACTOR=2 -DGONE -cl-std=CL1.2 -I folder\\");
    assert_string_equal(free_later(build_log(program)), "");
    expect_ramp(program, 900);
    OK(clReleaseProgram(program));
    stop_opencl();
}

static void expect_factor_in_child(cl_uint factor) {
    pid_t child = fork();
    if (!child) {
        setenv("WEFTCL_BUILD_OPTIONS", free_later(format_text("-DFACTOR=%u", factor)), true);
        start_opencl();
        build_and_expect_ramp(RAMP("i * FACTOR"), "", factor);
        _exit(EXIT_SUCCESS);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

PROCESS_TEST(they_are_part_of_the_caches_key, "WEFTCL_CACHE=on") {
    expect_factor_in_child(2);
    expect_factor_in_child(3);
}

PROCESS_TEST(invalid_ones_are_named_in_the_log_and_once_on_standard_error, "WEFTCL_BUILD_OPTIONS=-no-such-option") {
    start_opencl();
    cl_program program = load_program(RAMP("i"));
    begin_capture(STDERR_FILENO);
    cl_int statuses[] = {try_build(program, NULL), clBuildProgram(program, 0, NULL, NULL, ignore_build, NULL),
                         clCompileProgram(program, 0, NULL, "-w", 0, NULL, NULL, NULL, NULL)};
    assert_string_equal(free_later(end_capture()), "weftcl: builds fail because WEFTCL_BUILD_OPTIONS=-no-such-option "
                                                   "is not a valid list of build options\n");
    EXPECT_EACH(statuses, COUNT(statuses), i < 2 ? CL_INVALID_BUILD_OPTIONS : CL_INVALID_COMPILER_OPTIONS);
    const char *log = free_later(build_log(program));
    EXPECT_CONTAINS(log, "unknown build option: -no-such-option");
    EXPECT_CONTAINS(log, "note: WEFTCL_BUILD_OPTIONS added these options: -no-such-option");
    OK(clReleaseProgram(program));
    stop_opencl();
}

PROCESS_TEST(valid_ones_are_not_blamed_for_the_programs_own, "WEFTCL_BUILD_OPTIONS=-w") {
    start_opencl();
    cl_program program = load_program(RAMP("i"));
    begin_capture(STDERR_FILENO);
    cl_int status = try_build(program, "-no-such-option");
    assert_string_equal(free_later(end_capture()), "");
    EXPECT(status, CL_INVALID_BUILD_OPTIONS);
    OK(clReleaseProgram(program));
    stop_opencl();
}

PROCESS_TEST(binaries_do_not_see_them, "WEFTCL_BUILD_OPTIONS=-no-such-option") {
    start_opencl();
    size_t size;
    const unsigned char *binary = free_later(read_file(TEST_SOURCE_DIR "/stored/version_1.bin", &size));
    cl_program program = load_binary(binary, size);
    OK(try_build(program, NULL));
    OK(clReleaseProgram(program));
    stop_opencl();
}
