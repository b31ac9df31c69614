// Finds llvm-spirv, the external program with which the compiler translates SPIR-V. Whether it is installed decides
// which version of OpenCL and which extensions the device claims.
#pragma once

#include <stdbool.h>

// NULL if there is no translator, in which case the device claims no SPIR-V. It is sought once.
const char *translator_path(void);

// OpenCL 3.1 demands SPIR-V, so without the translator it is 3.0.
bool claims_opencl_3_1(void);
