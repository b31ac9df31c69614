// The choice of devices by type, which clGetDeviceIDs and clCreateContextFromType share.
#pragma once

#include "runtime/object/opencl.h"

// CL_DEVICE_TYPE_CPU, unless the user asked for a GPU.
cl_device_type type_of_device(void);

// Succeeds if `type` takes in the root device.
cl_int check_device_type(cl_device_type type);
