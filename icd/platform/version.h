// Answers the queries for the version of OpenCL that the platform and its devices claim.
#pragma once

#include "icd/common/info.h"

cl_int answer_version_text(const InfoSink *sink);
cl_int answer_version_number(const InfoSink *sink);
