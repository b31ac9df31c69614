// Runs a kernel without and with its fault, and compares check mode's reports. A constructor turns check mode on for
// every test program of this folder.
#include "tests/device/check/harness/faults.h"

#include <unistd.h>

cl_mem out_buffer, in_buffer;

__attribute__((constructor)) static void choose_check_mode(void) { setenv("WEFTCL_CHECK", "1", false); }

cl_kernel prepare(const char *source) {
    cl_kernel kernel = kernel_for_test(source, "-cl-std=CL3.0");
    ARG(kernel, 1, out_buffer = release_later(make_buffer(ITEMS * sizeof(cl_int), NULL)));
    if (strstr(source, "int *in)"))
        ARG(kernel, 2, in_buffer = release_later(make_buffer(ITEMS * sizeof(cl_int), NULL)));
    return kernel;
}

char *reports_of(cl_kernel kernel, cl_int bad) {
    ARG(kernel, 0, bad);
    begin_capture(STDERR_FILENO);
    cl_int status = try_launch(kernel, (Range){.global = {ITEMS}, .local = {GROUP}});
    if (status == CL_SUCCESS) status = clFinish(queue);
    char *reports = free_later(end_capture());
    CHECK(status == CL_SUCCESS, "the launch failed with %d: %s", status, last_error_reason());
    return reports;
}

void expect_fault_at(const char *file, int line, cl_kernel kernel, const char *const *texts) {
    char *reports = reports_of(kernel, 0);
    if (*reports) fail_at(file, line, "the near miss was reported:\n%s", reports);
    OK(clEnqueueFillBuffer(queue, out_buffer, &(cl_int){0}, sizeof(cl_int), 0, ITEMS * sizeof(cl_int), 0, NULL, NULL));
    reports = reports_of(kernel, 1);
    for (; *texts; texts++) expect_contains_at(file, line, reports, *texts);
}
