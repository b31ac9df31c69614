// The choice of devices by type, which clGetDeviceIDs and clCreateContextFromType share.
#pragma once

#include "runtime/opencl.h"

// Succeeds if `type` takes in the root device.
cl_int check_device_type(cl_device_type type);
