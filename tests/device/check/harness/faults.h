// Lets a test of check mode write a kernel that has a fault when its argument `bad` is 1, and just avoids it when that
// is 0. The first run must be reported, and the second must not.
#pragma once

#include "tests/harness/test.h"

// Two groups, and buffers with an int for each work-item.
enum { ITEMS = 64, GROUP = 32 };

// The body is on line 3, and may use the global id `i`, the local id `l` and the group's id `g`.
#define KERNEL_WITH(helpers, parameters, ...)                                                                          \
    helpers "\nkernel void k(int bad, global int *out, " parameters ") {"                                              \
            " int i = get_global_id(0), l = get_local_id(0), g = get_group_id(0);\n" #__VA_ARGS__ "\n}"
#define KERNEL(...) KERNEL_WITH("", "global int *in", __VA_ARGS__)
#define KERNEL_AFTER(helpers, ...) KERNEL_WITH(helpers, "global int *in", __VA_ARGS__)

// Gives `out` and the third argument zeroed buffers, if that is called `in`.
cl_kernel prepare(const char *source);
// What a launch writes to standard error. The caller frees it.
char *reports_of(cl_kernel kernel, cl_int bad);

// The near miss must be silent, and the fault's reports must hold each of the texts. Releases the kernel.
void expect_fault_at(const char *file, int line, cl_kernel kernel, const char *const *texts);
#define EXPECT_KERNEL_FAULT(kernel, ...)                                                                               \
    expect_fault_at(__FILE__, __LINE__, kernel, (const char *[]){__VA_ARGS__, NULL})
#define EXPECT_FAULT(source, ...) EXPECT_KERNEL_FAULT(prepare(source), __VA_ARGS__)

// The buffers of the latest prepare().
extern cl_mem out_buffer, in_buffer;
