// The layout of a capture: a file that holds one launch of a kernel, with its program, arguments and memory. The driver
// writes captures, and `weftcl replay` reads them. Every later release must read them too, so nothing here changes its
// value. docs/reference/captures.md describes the format.
//
// A header is followed by records. Each has a tag, some numbers and some strings of bytes. A reader takes a missing
// number as zero and a missing string as empty, and ignores extra ones.
#pragma once

#include "support/hash.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are stored as they lie in memory");

// The line ending shows up a transfer in text mode.
#define CAPTURE_MAGIC "WeftCL cap\r\n"
#define CAPTURE_SUFFIX ".weftcap"

enum { CAPTURE_VERSION = 1 };

// This is written once the inputs are complete, and again once the outputs are. So a process that is killed between
// the two leaves a valid capture of the inputs, whatever follows them in the file.
typedef struct CaptureHeader {
    char magic[12];
    uint32_t version;
    uint64_t size; // of the records
    Hash checksum; // of the records
} CaptureHeader;

// The numbers follow, as 64 bits each. Each string is then a 64-bit size, that many bytes, and a zero byte.
typedef struct RecordHeader {
    uint32_t tag;
    uint16_t number_count, string_count;
} RecordHeader;

_Static_assert(sizeof(CaptureHeader) == 40 && sizeof(RecordHeader) == 8, "stored layouts never change");

#define TAG_OF(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)

// Each comment gives the record's numbers, and after the semicolon its strings.
typedef enum RecordTag {
    RECORD_KERNEL = TAG_OF('K', 'E', 'R', 'N'),   // KernelNumber; name, host program, WeftCL's version
    RECORD_FILE = TAG_OF('F', 'I', 'L', 'E'),     // ; path, content. The next step included it
    RECORD_HEADER = TAG_OF('H', 'E', 'A', 'D'),   // ; name, content. The next step got it from clCompileProgram
    RECORD_CONSTANT = TAG_OF('S', 'P', 'E', 'C'), // id; value. It specialises the next step's SPIR-V
    RECORD_STEP = TAG_OF('S', 'T', 'E', 'P'),     // StepInput, StepAction, count of inputs; content, options, folder
    RECORD_MEMORY = TAG_OF('M', 'E', 'M', 'O'),   // MemoryNumber; content before the launch
    RECORD_ARGUMENT = TAG_OF('A', 'R', 'G', 'U'), // CapturedKind, then as that says; name, type, base type, value
    RECORD_WARNING = TAG_OF('W', 'A', 'R', 'N'),  // ; text
    RECORD_OUTPUT = TAG_OF('O', 'U', 'T', 'P'),   // index of a memory; its content after the launch, if that differs
    RECORD_DONE = TAG_OF('D', 'O', 'N', 'E'),     // whether the launch changed program-scope variables;
} RecordTag;

// A reader may skip an unknown record only if its tag starts with a small letter.
static inline bool record_is_optional(uint32_t tag) { return (tag & 0xff) >= 'a' && (tag & 0xff) <= 'z'; }

// The local size is zero if the host program left it to the driver.
typedef enum KernelNumber {
    KERNEL_LAUNCH,
    KERNEL_DIMENSIONS,
    KERNEL_OFFSET,
    KERNEL_GLOBAL_SIZE = KERNEL_OFFSET + 3,
    KERNEL_LOCAL_SIZE = KERNEL_GLOBAL_SIZE + 3,
} KernelNumber;

// Each step makes a program. A link consumes the latest programs that no link has consumed yet.
typedef enum StepInput { STEP_SOURCE, STEP_SPIRV, STEP_BINARY, STEP_LINK } StepInput;
typedef enum StepAction { STEP_ONLY_CREATE, STEP_COMPILE, STEP_BUILD } StepAction;

// All are zero for plain bytes. An image's levels follow each other, and there are no gaps between rows.
typedef enum MemoryNumber {
    MEMORY_IMAGE_TYPE,
    MEMORY_CHANNEL_ORDER,
    MEMORY_CHANNEL_TYPE,
    MEMORY_EXTENT, // three numbers, as the region of clEnqueueReadImage
    MEMORY_LAST_LEVEL = MEMORY_EXTENT + 3,
} MemoryNumber;

typedef enum CapturedKind {
    CAPTURED_VALUE,
    CAPTURED_LOCAL, // size
    CAPTURED_NULL,
    CAPTURED_BUFFER,  // index of a memory, offset in it, size, cl_mem_flags for the kernel's access
    CAPTURED_POINTER, // index of a memory, offset in it
    CAPTURED_IMAGE,   // index of a memory
    CAPTURED_SAMPLER, // normalised, addressing mode, filter mode, mipmap filter mode, bits of the least and most LOD
} CapturedKind;
