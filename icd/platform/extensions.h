// Tells which extensions and optional features the device offers in this installation.
#pragma once

#include "icd/common/info.h"

// Takes the name of an extension or of an optional feature of OpenCL C.
bool device_offers(const char *name);

cl_int answer_extension_names(const InfoSink *sink);
cl_int answer_extensions_with_version(const InfoSink *sink);
