// Launches a kernel once, with a new buffer of zeros for its output and one of noise for its input.
#include "tests/harness/noisy_kernel.h"

void run_on_noise(cl_kernel kernel, Range range, cl_uint n, void *to, size_t size) {
    static cl_uint values[4096];
    for (unsigned i = 0; i < COUNT(values); i++) values[i] = noise(i);
    cl_mem out = make_buffer(size, NULL), in = make_buffer(sizeof values, values);
    ARG(kernel, 0, out), ARG(kernel, 1, in), ARG(kernel, 2, n);
    launch_range(kernel, range);
    read_buffer(out, to, size);
    OK(clReleaseMemObject(out));
    OK(clReleaseMemObject(in));
}
