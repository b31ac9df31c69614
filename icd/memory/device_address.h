// cl_ext_buffer_device_address, as clGetMemObjectInfo sees it.
#pragma once

#include "icd/common/info.h"

cl_int answer_device_address(const InfoSink *sink, cl_mem memory);
