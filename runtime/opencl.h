// The OpenCL headers, and whatever is newer than the oldest headers that we build with.
#pragma once

#include <CL/cl_icd.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
