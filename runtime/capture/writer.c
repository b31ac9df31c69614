// Encodes a capture's records. Bytes reach a file through a small buffer, where they are also hashed. So the checksum
// holds even if another thread changes the memory that is being recorded, and a large buffer needs no second copy.
#include "runtime/capture/writer.h"

#include <errno.h>
#include <sys/param.h>

enum { FILE_BUFFER_SIZE = 256 << 10 };

// The host program may have closed the descriptor while the kernel ran.
static void write_at(CaptureWriter *writer, uint64_t offset, const void *bytes, size_t size) {
    errno = EBADF;
    if (writer->error) return;
    if (!kept_file_is_open(&writer->file) || !file_write(writer->file.descriptor, (off_t)offset, bytes, size))
        writer->error = errno;
}

static void write_header(CaptureWriter *writer, Hash checksum) {
    CaptureHeader header = {.version = CAPTURE_VERSION, .size = writer->flushed_size, .checksum = checksum};
    memcpy(header.magic, CAPTURE_MAGIC, sizeof header.magic);
    write_at(writer, 0, &header, sizeof header);
}

void writer_open(CaptureWriter *writer, int file) {
    *writer = (CaptureWriter){
        .bytes = allocate(FILE_BUFFER_SIZE), .capacity = FILE_BUFFER_SIZE, .checksum = hash_stream_create()};
    if (!writer->bytes || !writer->checksum) writer->error = ENOMEM;
    if (!kept_file_take(&writer->file, file)) writer->error = errno;
    write_header(writer, (Hash){0});
}

static void flush(CaptureWriter *writer) {
    hash_stream_add(writer->checksum, writer->bytes, writer->size);
    write_at(writer, sizeof(CaptureHeader) + writer->flushed_size, writer->bytes, writer->size);
    writer->flushed_size += writer->size;
    writer->size = 0;
}

bool writer_commit(CaptureWriter *writer) {
    if (writer->error) return false;
    flush(writer);
    write_header(writer, hash_stream_result(writer->checksum));
    return !writer->error;
}

void writer_close(CaptureWriter *writer) {
    kept_file_close(&writer->file);
    deallocate(writer->checksum);
    deallocate(writer->bytes);
    *writer = (CaptureWriter){0};
}

static void grow(CaptureWriter *writer, size_t needed) {
    size_t capacity = 2 * writer->capacity + needed;
    unsigned char *bytes = reallocate_array(writer->bytes, capacity, 1);
    if (!bytes) {
        writer->error = ENOMEM;
        return;
    }
    writer->bytes = bytes;
    writer->capacity = capacity;
}

void write_bytes(CaptureWriter *writer, const void *bytes, size_t size) {
    for (size_t done = 0; done < size && !writer->error;) {
        size_t count = MIN(size - done, writer->capacity - writer->size);
        if (count)
            memcpy(writer->bytes + writer->size, (const char *)bytes + done, count);
        else if (writer->checksum)
            flush(writer);
        else
            grow(writer, size - done);
        writer->size += count;
        done += count;
    }
}

static void write_numbers(CaptureWriter *writer, RecordHeader header, const uint64_t *numbers) {
    write_bytes(writer, &header, sizeof header);
    write_bytes(writer, numbers, header.number_count * sizeof *numbers);
}

void write_record(CaptureWriter *writer, RecordTag tag, const uint64_t *numbers, size_t number_count,
                  const ByteSpan *strings, size_t string_count) {
    write_numbers(writer, (RecordHeader){tag, number_count, string_count}, numbers);
    for (size_t i = 0; i < string_count; i++) {
        write_bytes(writer, &(uint64_t){strings[i].size}, sizeof(uint64_t));
        write_bytes(writer, strings[i].data, strings[i].size);
        write_bytes(writer, "", 1);
    }
}

void begin_long_record(CaptureWriter *writer, RecordTag tag, const uint64_t *numbers, size_t number_count,
                       uint64_t size) {
    write_numbers(writer, (RecordHeader){tag, number_count, 1}, numbers);
    write_bytes(writer, &size, sizeof size);
}

void end_long_record(CaptureWriter *writer) { write_bytes(writer, "", 1); }
