// Lets the tests of pipes and device-side enqueue make device queues and run kernels that use them.
#pragma once

#include "tests/harness/test.h"

#define CL2 "-cl-std=CL2.0"

enum { ON_DEVICE = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE };

// A size of zero gives the preferred one.
cl_command_queue make_device_queue(cl_command_queue_properties more, cl_uint size);

// Runs the program's kernel `k`, whose one argument is a zeroed buffer, while the device has a default queue.
void run_parent(cl_program program, size_t items, size_t group, void *to, size_t size);
// Builds a program, does run_parent with one work-item, and releases the program.
void run_source(const char *source, const char *options, void *to, size_t size);
