// Generates kernels that no cache has seen, and installs copies of the driver whose compiler is a shell script.
#include "tests/system/guest/harness/guest.h"

#include <libgen.h>
#include <sys/stat.h>
#include <time.h>

#define TIMES_32 "#define X32(a) X2(X2(X2(X2(X2(a)))))\n"

const char endless_growth[] =
    "#define X2(a) a + a\n" TIMES_32 "constant int x = X32(X32(X32(X32(X32(X32(X32(X32(1))))))));";

#define STEP(name, next) "#define " #name " " #next " " #next " " #next " " #next " " #next " " #next " " #next "\n"
const char endless_work[] = STEP(A, B) STEP(B, C) STEP(C, D) STEP(D, E) STEP(E, F) STEP(F, G) STEP(G, H) STEP(H, I)
    STEP(I, J) STEP(J, K) STEP(K, L) STEP(L, M) STEP(M, N) STEP(N, O) "#define O\nA\n";

char *new_source(void) {
    static atomic_int count;
    return format_text("kernel void k%ld_%d_%d(global uint *o) { o[get_global_id(0)] = 3 * get_global_id(0) + 1; }",
                       time(NULL), getpid(), count++);
}

void expect_right_results(cl_kernel kernel) {
    enum { ITEMS = 1 << 16 };
    cl_uint *got = malloc(ITEMS * sizeof *got);
    run_kernel(kernel, ITEMS, 0, got, ITEMS * sizeof *got);
    EXPECT_EACH(got, ITEMS, 3 * i + 1);
    free(got);
}

void expect_working_driver(void) {
    char *source = new_source();
    cl_kernel kernel = build_kernel(source, "");
    expect_right_results(kernel);
    OK(clReleaseKernel(kernel));
    free(source);
}

void expect_build_failure(const char *source, const char *part) {
    cl_program program = load_program(source);
    EXPECT(try_build(program, ""), CL_BUILD_PROGRAM_FAILURE);
    char *log = build_log(program);
    EXPECT_CONTAINS(log, part);
    free(log);
    OK(clReleaseProgram(program));
}

static void do_nothing(void *unused) { (void)unused; }

void start_workers(void) {
    OK(clEnqueueNativeKernel(queue, do_nothing, NULL, 0, 0, NULL, NULL, 0, NULL, NULL));
    OK(clFinish(queue));
}

pthread_t start_thread(void *(*function)(void *), void *data) {
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, function, data), 0);
    return thread;
}

void join_thread(pthread_t thread) { assert_int_equal(pthread_join(thread, NULL), 0); }

void lower_limit(int resource, rlim_t value) {
    struct rlimit limit;
    assert_int_equal(getrlimit(resource, &limit), 0);
    limit.rlim_cur = value;
    assert_int_equal(setrlimit(resource, &limit), 0);
}

static char *path_of_driver(void) {
    char *registration = format_text("%s/weftcl.icd", getenv("OCL_ICD_VENDORS")), *path = read_file(registration, NULL);
    path[strcspn(path, "\n")] = '\0';
    free(registration);
    return path;
}

static void write_bytes_in(const char *folder, const char *name, const char *bytes, size_t size) {
    char *path = format_text("%s/%s", folder, name);
    write_new_file(path, "");
    FILE *file = fopen(path, "wb");
    assert_true(file && fwrite(bytes, size, 1, file) == 1 && !fclose(file) && !chmod(path, 0755));
    free(path);
}

char *install_copy(const char *name, const char *script) {
    size_t size;
    char *folder = format_text("%s/%s", scratch_folder(), name), *path = path_of_driver();
    char *driver = read_file(path, &size), *registration = format_text("%s/libweftcl.so\n", folder);
    char *compiler = format_text("#!/bin/sh\nreal='%s/weftcl/weftcl-compiler'\n%s\n", dirname(path), script);
    write_bytes_in(folder, "libweftcl.so", driver, size);
    write_bytes_in(folder, "weftcl.icd", registration, strlen(registration));
    write_bytes_in(folder, "weftcl/weftcl-compiler", compiler, strlen(compiler));
    free(compiler);
    free(registration);
    free(driver);
    free(path);
    return folder;
}
