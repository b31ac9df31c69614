// Applies the rules that all clGet*Info queries share: the buffer may be NULL, must otherwise be large enough, and the
// answer's size is returned on request.
#include "icd/common/info.h"

#include <string.h>

cl_int info_reserve(const InfoSink *sink, size_t size) {
    REQUIRE(!sink->value || sink->capacity >= size, sink->object, CL_INVALID_VALUE,
            "the answer takes %zu bytes, but param_value_size is %zu", size, sink->capacity);
    if (sink->size_ret) *sink->size_ret = size;
    return CL_SUCCESS;
}

cl_int info_bytes(const InfoSink *sink, const void *bytes, size_t size) {
    TRY(info_reserve(sink, size));
    if (sink->value && size) memcpy(sink->value, bytes, size);
    return CL_SUCCESS;
}

cl_int info_text(const InfoSink *sink, const char *text) { return info_bytes(sink, text, strlen(text) + 1); }

cl_int info_unknown(const InfoSink *sink, cl_uint query) {
    return FAIL(sink->object, CL_INVALID_VALUE, "there is no query 0x%04X", query);
}
