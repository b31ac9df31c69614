// Tests cl_khr_initialize_memory, which zeroes local and private memory. Each kernel reports what it finds there, and
// then leaves other values behind for the next work-item or group.
#include "tests/harness/test.h"

#include <unistd.h>

enum { ITEMS = 512 };

// Check mode must not complain either.
static void expect_only_zeros(cl_kernel kernel, size_t group) {
    int got[ITEMS];
    begin_capture(STDERR_FILENO);
    run_kernel(kernel, ITEMS, group, got, sizeof got);
    char *reports = end_capture();
    EXPECT_EACH(got, ITEMS, 1);
    assert_string_equal(reports, "");
    free(reports);
}

TEST(each_group_finds_its_local_memory_zeroed) {
    restart_opencl_with(CL_CONTEXT_MEMORY_INITIALIZE_KHR, CL_CONTEXT_MEMORY_INITIALIZE_LOCAL_KHR);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *out, local int *given) {
                                        local int own[64];
                                        int l = get_local_id(0);
                                        out[get_global_id(0)] = 1 + own[l] + given[l];
                                        own[l] = given[l] = 7;
                                    }),
                                    "");
    LOCAL_ARG(kernel, 1, 64 * sizeof(int));
    expect_only_zeros(kernel, 64);
    expect_only_zeros(kernel, 1);
    OK(clReleaseKernel(kernel));
}

TEST(each_work_item_finds_its_variables_zeroed) {
    restart_opencl_with(CL_CONTEXT_MEMORY_INITIALIZE_KHR, CL_CONTEXT_MEMORY_INITIALIZE_PRIVATE_KHR);
    cl_kernel kernel = build_kernel(SOURCE(
                                        int peek(int i) {
                                            volatile struct {
                                                char small;
                                                int large[40];
                                            } inner;
                                            int found = inner.small + inner.large[i % 40];
                                            for (int n = 0; n < 40; n++) inner.large[n] = inner.small = 7;
                                            return found;
                                        } kernel void k(global int *out) {
                                            int i = get_global_id(0), scalar, array[100];
                                            if (i > 9999) scalar = 7;
                                            int found = scalar + array[i % 100] + peek(i) + peek(i + 1);
                                            for (int n = 0; n < 100; n++) array[n] = n;
                                            barrier(CLK_LOCAL_MEM_FENCE);
                                            out[i] = 1 + found + array[i % 97] - i % 97;
                                        }),
                                    "-w");
    expect_only_zeros(kernel, 32);
    OK(clReleaseKernel(kernel));
}

TEST(unknown_kinds_of_memory_are_refused) {
    EXPECT_REFUSED(CL_INVALID_PROPERTY, clCreateContext,
                   (cl_context_properties[]){CL_CONTEXT_MEMORY_INITIALIZE_KHR, 4, 0}, 1, &device, NULL, NULL);
}
