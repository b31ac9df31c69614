// Divides a device into sub-devices.
#pragma once

#include "runtime/platform/device.h"

// The affinity domains along which the device falls into more than one part.
cl_device_affinity_domain partition_domains(cl_device_id device);

// clCreateSubDevices, for a valid `device`. Fission may also ask for only the first parts.
cl_int partition_device(cl_device_id device, const cl_device_partition_property *properties, bool is_fission,
                        cl_uint capacity, cl_device_id *sub_devices, cl_uint *count);
