// Answers the queries of cl_khr_device_uuid.
#pragma once

#include "icd/common/info.h"

cl_int answer_device_uuid(const InfoSink *sink, cl_device_id device);
cl_int answer_driver_uuid(const InfoSink *sink);
