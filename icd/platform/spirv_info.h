// The device's answers about SPIR-V, which are all empty without the translator.
#pragma once

#include "icd/common/info.h"

cl_int answer_spirv_query(const InfoSink *sink, cl_device_info query);
