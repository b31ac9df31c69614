// Tests a host program that keeps very many kernels loaded. Past a limit, the driver maps their shared objects itself
// instead of calling dlopen, and they must run just the same.
#include "tests/harness/test.h"

#include <link.h>

static int count_object(struct dl_phdr_info *info, size_t size, void *count) {
    (void)info, (void)size;
    ++*(int *)count;
    return 0;
}

static int known_objects(void) {
    int count = 0;
    dl_iterate_phdr(count_object, &count);
    return count;
}

static cl_kernel launched(const char *source, const char *options, cl_uint wanted) {
    cl_kernel kernel = build_kernel(source, options);
    cl_uint got;
    run_kernel(kernel, 1, 1, &got, sizeof got);
    assert_int_equal(got, wanted);
    return kernel;
}

TEST(kernels_past_the_limit_for_dlopen_run_alike) {
    static const char simple[] = "kernel void k(global uint *out) { *out = 7; }";
    // Pointers in data, zeroed data over several pages, and a copy for which the plain executor calls memcpy.
    static const char demanding[] = SOURCE(
        global uint zeros[5000], first = 11, second = 31; global uint * global pointers[] = {&first, &second};
        constant uint table[] = {100, 200}; typedef struct { uint words[2000]; } Block;
        kernel void k(global uint * out) {
            *(global Block *)(zeros + 3000) = *(global Block *)zeros;
            *out = *pointers[*out + 1] + table[*out] + zeros[4999] + zeros[*out]++;
        });
    cl_kernel kernels[300];
    for (size_t i = 0; i < COUNT(kernels); i++) kernels[i] = launched(simple, "", 7);
    int known = known_objects();
    assert_true(known < (int)COUNT(kernels));

    cl_kernel late = launched(demanding, "-cl-std=CL3.0", 131);
    cl_uint got;
    run_kernel(late, 1, 1, &got, sizeof got);
    assert_int_equal(got, 132);
    assert_int_equal(known_objects(), known);
    cl_kernel debuggable = launched(simple, "-g", 7);
    assert_int_equal(known_objects(), known + 1);

    OK(clReleaseKernel(late)), OK(clReleaseKernel(debuggable));
    for (size_t i = 0; i < COUNT(kernels); i++) OK(clReleaseKernel(kernels[i]));
}
