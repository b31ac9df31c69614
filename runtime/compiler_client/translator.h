// HEAD
#pragma once

#include <stdbool.h>

// The program llvm-spirv, or NULL, in which case the device claims no SPIR-V. It is sought once.
const char *translator_path(void);

// OpenCL 3.1 demands SPIR-V, so without the translator it is 3.0.
bool claims_opencl_3_1(void);
