// Matches the device against a cl_device_type, for clGetDeviceIDs and clCreateContextFromType.
#pragma once

#include "runtime/object/opencl.h"

// CL_DEVICE_TYPE_CPU, unless the user asked for a GPU.
cl_device_type type_of_device(void);

// Succeeds if `type` is valid and includes the root device.
cl_int check_device_type(cl_device_type type);
