// Gives the claimed version of OpenCL, 3.0 or 3.1, as text and as a number.
#include "icd/platform/version.h"

#include "icd/common/feature_lists.h"
#include "runtime/compiler_client/translator.h"

#define VERSION_TEXT(version) "OpenCL " #version " " DRIVER_NAME " " WEFTCL_VERSION

cl_int answer_version_text(const InfoSink *sink) {
    return info_text(sink, claims_opencl_3_1() ? VERSION_TEXT(3.1) : VERSION_TEXT(3.0));
}

cl_int answer_version_number(const InfoSink *sink) {
    return info_uint(sink, claims_opencl_3_1() ? CL_MAKE_VERSION(3, 1, 0) : CL_MAKE_VERSION(3, 0, 0));
}
