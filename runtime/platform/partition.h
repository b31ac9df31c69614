// Divides a device into sub-devices, for clCreateSubDevices and cl_ext_device_fission.
#pragma once

#include "runtime/platform/device.h"

// The affinity domains that divide the device into more than one part.
cl_device_affinity_domain partition_domains(cl_device_id device);

// clCreateSubDevices, for a valid `device`. With `is_fission` it follows cl_ext_device_fission, where `capacity` may be
// less than the number of parts.
cl_int partition_device(cl_device_id device, const cl_device_partition_property *properties, bool is_fission,
                        cl_uint capacity, cl_device_id *sub_devices, cl_uint *count);
