// Makes device queues, and runs a parent kernel while a default one exists.
#include "tests/harness/device_enqueue.h"

cl_command_queue make_device_queue(cl_command_queue_properties more, cl_uint size) {
    const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, ON_DEVICE | more, size ? CL_QUEUE_SIZE : 0, size, 0};
    return NEW(clCreateCommandQueueWithProperties, context, device, list);
}

void run_parent(cl_program program, size_t items, size_t group, void *to, size_t size) {
    cl_command_queue on_device = make_device_queue(CL_QUEUE_ON_DEVICE_DEFAULT, 0);
    cl_kernel kernel = NEW(clCreateKernel, program, "k");
    run_kernel(kernel, items, group, to, size);
    OK(clReleaseKernel(kernel));
    OK(clReleaseCommandQueue(on_device));
}

void run_source(const char *source, const char *options, void *to, size_t size) {
    cl_program program = build_program(source, options);
    run_parent(program, 1, 1, to, size);
    OK(clReleaseProgram(program));
}
