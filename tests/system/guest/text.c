// Tests that logs, error reasons and traces stay valid, harmless text, whatever bytes the names, paths and source hold.
#include "tests/system/guest/harness/guest.h"

PROCESS_TEST(a_name_cannot_forge_a_message_or_steer_a_terminal, "WEFTCL_LOG=errors") {
    start_opencl();
    cl_program program = build_program("kernel void k() {}", "");
    begin_capture(STDERR_FILENO);
    EXPECT_REFUSED(CL_INVALID_KERNEL_NAME, clCreateKernel, program,
                   "%n%s \x1b[2J \r \xe9 \xc3\xa9 \xc2\x9b \xc0\xaf \xed\xa0\x80 \xf0\x9f\x98\x80\nweftcl: fine");
    char *log = end_capture();
    EXPECT_CONTAINS(log, "called %n%s ?[2J ? ? \xc3\xa9 ?? ?? ??? \xf0\x9f\x98\x80\n  weftcl: fine\n");
    EXPECT_CONTAINS(last_error_reason(), "%n%s ?[2J ? ? \xc3\xa9");
    free(log);
    OK(clReleaseProgram(program));
}

TEST(a_long_reason_is_not_cut_inside_a_character) {
    cl_program program = build_program("kernel void k() {}", "");
    static char name[4000];
    for (char *end = name; end + 3 < name + sizeof name;) end = stpcpy(end, "\xc3\xa9");
    for (int shift = 0; shift < 2; shift++) {
        char *shifted = format_text("%*s%s", shift, "", name);
        EXPECT_REFUSED(CL_INVALID_KERNEL_NAME, clCreateKernel, program, shifted);
        assert_int_not_equal(strchr(last_error_reason(), '\0')[-1], '\xc3');
        free(shifted);
    }
    OK(clReleaseProgram(program));
}

TEST(a_build_log_is_utf_8_though_a_path_is_not) {
    char *path = format_text("%s/caf\xe9\x1b%%n.h", scratch_folder()), *source = format_text("#include \"%s\"\n", path);
    write_file(path, "oops;");
    expect_build_failure(source, "/caf??%n.h:1:1");
    free(source);
    free(path);
}

PROCESS_TEST(a_report_of_check_mode_quotes_source_as_text, "WEFTCL_CHECK=1") {
    start_opencl();
    cl_kernel kernel =
        build_kernel("kernel void k(global int *o) {\r\n    o[1] = 0; /* \xb5s \x1b[2J %n */\r\n}\r\n", "");
    begin_capture(STDERR_FILENO);
    run_kernel(kernel, 1, 1, &(int){0}, sizeof(int));
    char *report = end_capture();
    EXPECT_CONTAINS(report, "o[1] = 0; /* ?s  [2J %n */");
    free(report);
    OK(clReleaseKernel(kernel));
}

PROCESS_TEST(the_trace_is_json_whatever_kernels_are_called_and_print, "WEFTCL_TRACE=trace.json") {
    assert_int_equal(chdir(scratch_folder()), 0);
    start_opencl();
    // The second name is cut in the middle of its last character.
    char *names[] = {format_text("gr\xc3\xb6\xc3\x9f$"), format_text("k%0254d\xc3\xa9", 0)};
    for (size_t i = 0; i < COUNT(names); i++) {
        char *source = format_text("kernel void %s() { printf(\"%%s\", \"\\\"}]%%n\"); }", names[i]);
        cl_kernel kernel = build_kernel(source, "");
        begin_capture(STDOUT_FILENO);
        launch(kernel, 1, 1);
        char *output = end_capture();
        assert_string_equal(output, "\"}]%n");
        free(output);
        OK(clReleaseKernel(kernel));
        free(source);
        free(names[i]);
    }
    assert_int_equal(system("python3 -m json.tool trace.json >parsed"), 0); // NOLINT(*-processor)
    char *parsed = read_file("parsed", NULL);
    EXPECT_CONTAINS(parsed, "\"name\": \"gr\\u00f6\\u00df$\"");
    free(parsed);
}
