// The OpenCL and timing functions that the benchmark's native programs share. Any failure ends the program, with a
// reason on standard error.
#pragma once

#include <CL/cl.h>

typedef struct Host {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
} Host;

typedef struct Grid {
    cl_uint dimensions;
    size_t global[3], local[3]; // a local size of zeros leaves the choice to the driver
} Grid;

#define CHECK(call) check(call, #call)
void check(cl_int error, const char *action);
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

double now_ms(void);
double median(double *values, size_t count); // sorts them

// Fails unless the loader finds exactly one platform, so that no other driver can be timed by mistake.
Host open_host(void);
cl_kernel build_kernel(const Host *host, const char *source, const char *options); // the one named k
void enqueue(const Host *host, cl_kernel kernel, const Grid *grid);
double launch_ms(const Host *host, cl_kernel kernel, const Grid *grid);
