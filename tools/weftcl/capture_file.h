// Reads a capture, the file in which `weftcl run --capture` records a launch, and checks that it is whole and
// consistent. runtime/capture/format.h says what the fields mean.
#pragma once

#include "contracts/compiler_protocol.h"
#include "runtime/capture/format.h"
#include "runtime/object/opencl.h"

// An included file, an embedded header or a specialisation constant.
typedef struct Attachment {
    RecordTag tag;
    const char *name;
    uint64_t id;
    ByteSpan content;
} Attachment;

typedef struct Step {
    StepInput input;
    StepAction action;
    size_t linked_count;
    ByteSpan content;
    const char *options, *folder;
    const Attachment *attachments;
    size_t attachment_count;
} Step;

typedef struct Memory {
    cl_mem_object_type image_type; // or zero
    cl_image_format format;
    size_t extent[3], last_level;
    ByteSpan input, output; // these are the same span if the launch changed nothing
} Memory;

typedef struct CapturedSampler {
    uint32_t is_normalised, addressing, filter, level_filter, lod_min_bits, lod_max_bits;
} CapturedSampler;

typedef struct CapturedArgument {
    CapturedKind kind;
    const char *name, *type_name, *base_type_name;
    ByteSpan value;
    size_t memory, offset, size;
    cl_mem_flags access;
    CapturedSampler sampler;
} CapturedArgument;

// Its texts and spans point into the file's bytes, and a zero byte follows each.
typedef struct Capture {
    const char *kernel, *host_program, *release;
    const char *warning; // or NULL
    uint64_t launch;
    cl_uint dimensions;
    size_t offset[3], global_size[3], local_size[3];
    bool has_outputs, changes_variables;
    Attachment *attachments;
    Step *steps;
    Memory *memories;
    CapturedArgument *arguments;
    size_t attachment_count, step_count, memory_count, argument_count;
} Capture;

// NULL, or what is wrong with the file. Either way, call capture_free afterwards.
const char *capture_parse(Capture *capture, ByteSpan file);
void capture_free(Capture *capture);

static inline bool argument_has_memory(const CapturedArgument *argument) {
    return argument->kind == CAPTURED_BUFFER || argument->kind == CAPTURED_POINTER || argument->kind == CAPTURED_IMAGE;
}

// Gives the extent of one level of an image, and returns its size in bytes.
size_t level_extent(const Memory *image, size_t level, size_t extent[3]);
