// Writes the answer to a clGet*Info query. An InfoSink holds the caller's buffer and sizes, and the functions below
// apply OpenCL's rules for them, so that each query takes one line:
//
//     case CL_MEM_SIZE: return info_size(sink, memory->size);
#pragma once

#include "runtime/object/error.h"

typedef struct InfoSink {
    const void *object; // the one asked about, whose context is told of errors
    size_t capacity;
    void *value;
    size_t *size_ret;
} InfoSink;

cl_int info_bytes(const InfoSink *sink, const void *bytes, size_t size);
// For an answer that the caller writes itself, if `sink->value` is not NULL.
cl_int info_reserve(const InfoSink *sink, size_t size);
cl_int info_text(const InfoSink *sink, const char *text);
cl_int info_unknown(const InfoSink *sink, cl_uint query);

static inline cl_int info_int(const InfoSink *sink, cl_int value) { return info_bytes(sink, &value, sizeof value); }
// Also for enumerations.
static inline cl_int info_uint(const InfoSink *sink, cl_uint value) { return info_bytes(sink, &value, sizeof value); }
static inline cl_int info_bool(const InfoSink *sink, bool value) { return info_uint(sink, value); }
// Also for bit-fields.
static inline cl_int info_ulong(const InfoSink *sink, cl_ulong value) { return info_bytes(sink, &value, sizeof value); }
static inline cl_int info_size(const InfoSink *sink, size_t value) { return info_bytes(sink, &value, sizeof value); }
// Also for handles.
static inline cl_int info_pointer(const InfoSink *sink, const void *value) {
    return info_bytes(sink, (const void *)&value, sizeof value);
}
static inline cl_int info_properties(const InfoSink *sink, const PropertyList *list) {
    return info_bytes(sink, list->entries, list->length * sizeof *list->entries);
}
