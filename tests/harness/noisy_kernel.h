// Lets a test write a kernel with NOISY_KERNEL and run it on pseudo-random input, in which in[i] is noise(i).
#pragma once

#include "tests/harness/test.h"

#define NOISY_KERNEL(...) "kernel void k(global uint *out, global const uint *in, uint n) " #__VA_ARGS__

// `out` starts as zeros, and is copied to `to`.
void run_on_noise(cl_kernel kernel, Range range, cl_uint n, void *to, size_t size);
