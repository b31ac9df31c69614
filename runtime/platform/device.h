// The platform, its one root device, and sub-devices.
#pragma once

#include "device/threads/pool.h"
#include "runtime/object/object.h"

struct _cl_platform_id {
    Object object;
};

struct _cl_device_id {
    Object object;
    cl_device_id parent; // held; NULL for the root
    CoreSet cores;
    cl_uint compute_units;
    cl_device_partition_property *partition; // how it was made, with the final zero
    size_t partition_length;
    bool is_from_fission; // made by clCreateSubDevicesEXT
};

cl_platform_id the_platform(void);
cl_device_id root_device(void);

bool device_is_listed(cl_device_id device, const cl_device_id *list, cl_uint count);
// A device from fission may be used wherever an ancestor is listed. Gives the nearest listed one, if `device` is such a
// device and is not listed itself, and otherwise `device`, which may be any value.
cl_device_id device_or_listed_ancestor(cl_device_id device, const cl_device_id *list, cl_uint count);
// Whether the device or its stand-in is listed.
bool device_is_allowed_by(cl_device_id device, const cl_device_id *list, cl_uint count);
