// The platform and device objects: one platform, its one root device, and the sub-devices made from that.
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
    cl_device_partition_property *partition; // the properties that it was made with, including the final zero
    size_t partition_length;
    bool is_from_fission; // made by clCreateSubDevicesEXT
};

cl_platform_id the_platform(void);
cl_device_id root_device(void);

bool device_is_listed(cl_device_id device, const cl_device_id *list, cl_uint count);
// A sub-device made by cl_ext_device_fission may be used wherever one of its ancestors is listed. For such a device
// this returns the first listed one among itself and its ancestors. Otherwise it returns `device`, which may be any
// value.
cl_device_id device_or_listed_ancestor(cl_device_id device, const cl_device_id *list, cl_uint count);
// Whether the device is listed, or may be used because an ancestor is.
bool device_is_allowed_by(cl_device_id device, const cl_device_id *list, cl_uint count);
