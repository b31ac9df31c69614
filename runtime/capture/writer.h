// Writes the records of a capture, either into a block of memory that grows or into a file. After a failure the calls
// do nothing, so a caller checks only once, at the end.
#pragma once

#include "contracts/compiler_protocol.h"
#include "runtime/capture/format.h"
#include "support/allocate.h"
#include "support/files.h"

#include <string.h>

// All zeros is an empty writer to memory.
typedef struct CaptureWriter {
    unsigned char *bytes; // those that are not in the file yet
    size_t size, capacity;
    int error; // the errno of the first failure
    KeptFile file;
    uint64_t flushed_size;
    HashStream *checksum; // of the flushed bytes; NULL for a writer to memory
} CaptureWriter;

// Takes ownership of the new, empty file.
void writer_open(CaptureWriter *writer, int file);
// Makes the file a valid capture of the records so far. False if anything has failed.
bool writer_commit(CaptureWriter *writer);
void writer_close(CaptureWriter *writer);

// These give the two lists of a record: write_record(writer, RECORD_OUTPUT, NUMBERS(index), STRINGS(content)).
#define COUNTED(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type)
#define NUMBERS(...) COUNTED(uint64_t, __VA_ARGS__)
#define STRINGS(...) COUNTED(ByteSpan, __VA_ARGS__)
#define NO_NUMBERS NULL, 0
#define NO_STRINGS NULL, 0

static inline ByteSpan text_span(const char *text) { return (ByteSpan){text, strlen(text)}; }

void write_record(CaptureWriter *writer, RecordTag tag, const uint64_t *numbers, size_t number_count,
                  const ByteSpan *strings, size_t string_count);

// For a record whose one string comes in pieces: between these calls, give write_bytes exactly `size` bytes.
void begin_long_record(CaptureWriter *writer, RecordTag tag, const uint64_t *numbers, size_t number_count,
                       uint64_t size);
void end_long_record(CaptureWriter *writer);
void write_bytes(CaptureWriter *writer, const void *bytes, size_t size);
