// Answers the device queries of cl_ext_device_fission.
#pragma once

#include "icd/common/info.h"

// For CL_DEVICE_PARTITION_TYPES_EXT, CL_DEVICE_AFFINITY_DOMAINS_EXT and CL_DEVICE_PARTITION_STYLE_EXT.
cl_int answer_fission_query(const InfoSink *sink, cl_device_id device, cl_device_info query);
