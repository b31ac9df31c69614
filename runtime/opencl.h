// The OpenCL headers, and the basic types that the whole runtime uses.
#pragma once

#include <CL/cl_icd.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
