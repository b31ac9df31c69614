// Answers the query CL_MEM_DEVICE_ADDRESS_EXT of cl_ext_buffer_device_address.
#pragma once

#include "icd/common/info.h"

cl_int answer_device_address(const InfoSink *sink, cl_mem memory);
