// Opens the one OpenCL device, builds kernels and times launches for the benchmark's native programs.
#include "bench/native/host.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void check(cl_int error, const char *action) {
    if (error) fail("error %d from %s", error, action);
}

double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static int ascending(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

Host open_host(void) {
    Host host;
    cl_uint platforms = 0;
    cl_int error = clGetPlatformIDs(1, &host.platform, &platforms);
    if (error || platforms != 1) fail("the loader finds %u platforms, where one is needed", platforms);
    CHECK(clGetDeviceIDs(host.platform, CL_DEVICE_TYPE_ALL, 1, &host.device, NULL));
    host.context = clCreateContext(NULL, 1, &host.device, NULL, NULL, &error);
    check(error, "clCreateContext");
    host.queue = clCreateCommandQueueWithProperties(host.context, host.device, NULL, &error);
    check(error, "clCreateCommandQueueWithProperties");
    return host;
}

cl_kernel build_kernel(const Host *host, const char *source, const char *options) {
    cl_int error;
    cl_program program = clCreateProgramWithSource(host->context, 1, &source, NULL, &error);
    check(error, "clCreateProgramWithSource");
    if (clBuildProgram(program, 1, &host->device, options, NULL, NULL)) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, host->device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fail("%s\nthe build failed", log);
    }
    cl_kernel kernel = clCreateKernel(program, "k", &error);
    check(error, "clCreateKernel");
    return kernel;
}

void enqueue(const Host *host, cl_kernel kernel, const Grid *grid) {
    const size_t *local = grid->local[0] ? grid->local : NULL;
    CHECK(clEnqueueNDRangeKernel(host->queue, kernel, grid->dimensions, NULL, grid->global, local, 0, NULL, NULL));
}

double launch_ms(const Host *host, cl_kernel kernel, const Grid *grid) {
    double start = now_ms();
    enqueue(host, kernel, grid);
    CHECK(clFinish(host->queue));
    return now_ms() - start;
}
