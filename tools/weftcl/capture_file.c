// Parses a capture in two passes: the first finds the records' bounds and counts them, and the second fills the lists.
// So what it allocates follows from the records that are really there, never from a length that the file claims.
#include "tools/weftcl/capture_file.h"

#include "contracts/device_limits.h"
#include "device/memory/pixel.h"
#include "runtime/memory/image.h"
#include "runtime/object/error.h"
#include "support/allocate.h"

#include <string.h>
#include <sys/param.h>

#define NEEDS_LATER_RELEASE "it needs a later release of WeftCL"
#define DAMAGED(what) "it is damaged: " what

// As many as any known record has.
enum { MOST_NUMBERS = KERNEL_LOCAL_SIZE + 3, MOST_STRINGS = 4 };

typedef struct Record {
    uint32_t tag;
    uint64_t numbers[MOST_NUMBERS];
    ByteSpan strings[MOST_STRINGS];
} Record;

// NULL if fewer bytes are left.
static const char *take(ByteSpan *rest, uint64_t size) {
    if (size > rest->size) return NULL;
    const char *start = rest->data;
    *rest = (ByteSpan){start + size, rest->size - size};
    return start;
}

static bool take_value(ByteSpan *rest, void *value, size_t size) {
    const char *bytes = take(rest, size);
    if (bytes) memcpy(value, bytes, size);
    return bytes;
}

static bool take_string(ByteSpan *rest, ByteSpan *string) {
    char end;
    return take_value(rest, &string->size, sizeof(uint64_t)) && (string->data = take(rest, string->size)) &&
           take_value(rest, &end, 1) && !end;
}

static bool take_record(ByteSpan *rest, Record *record) {
    RecordHeader header;
    if (!take_value(rest, &header, sizeof header)) return false;
    *record = (Record){.tag = header.tag};
    const char *numbers = take(rest, header.number_count * sizeof(uint64_t));
    if (!numbers) return false;
    memcpy(record->numbers, numbers, MIN(header.number_count, MOST_NUMBERS) * sizeof(uint64_t));
    for (size_t i = 0; i < MOST_STRINGS; i++) record->strings[i].data = "";
    for (size_t i = 0; i < header.string_count; i++)
        if (!take_string(rest, i < MOST_STRINGS ? &record->strings[i] : &(ByteSpan){0})) return false;
    return true;
}

static const char *find_records(ByteSpan file, ByteSpan *records) {
    CaptureHeader header;
    if (!file.size) return "it is empty";
    if (memcmp(file.data, CAPTURE_MAGIC, MIN(file.size, sizeof header.magic))) return "it is not a capture";
    if (!take_value(&file, &header, sizeof header)) return "it is cut short";
    if (header.version != CAPTURE_VERSION) return header.version ? NEEDS_LATER_RELEASE : DAMAGED("it has no version");
    if (!header.size) return "it is unfinished: its program ended, or is still running, while writing it";
    if (header.size > file.size) return "it is cut short";
    *records = (ByteSpan){file.data, header.size};
    return hash_equal(hash_of(records->data, records->size), header.checksum) ? NULL : DAMAGED("its checksum is wrong");
}

static const char *allocate_lists(Capture *capture, ByteSpan records) {
    size_t attachments = 0, steps = 0, memories = 0, arguments = 0;
    for (Record record; records.size;) {
        if (!take_record(&records, &record)) return DAMAGED("a record's size is wrong");
        attachments += record.tag == RECORD_FILE || record.tag == RECORD_HEADER || record.tag == RECORD_CONSTANT;
        steps += record.tag == RECORD_STEP;
        memories += record.tag == RECORD_MEMORY;
        arguments += record.tag == RECORD_ARGUMENT;
    }
    capture->attachments = allocate_array(attachments, sizeof(Attachment));
    capture->steps = allocate_array(steps, sizeof(Step));
    capture->memories = allocate_array(memories, sizeof(Memory));
    capture->arguments = allocate_array(arguments, sizeof(CapturedArgument));
    return capture->attachments && capture->steps && capture->memories && capture->arguments ? NULL : "out of memory";
}

static const char *read_kernel(Capture *capture, const Record *record) {
    const uint64_t *numbers = record->numbers;
    if (numbers[KERNEL_DIMENSIONS] < 1 || numbers[KERNEL_DIMENSIONS] > 3) return DAMAGED("its dimensions are wrong");
    capture->kernel = record->strings[0].data;
    capture->host_program = record->strings[1].data;
    capture->release = record->strings[2].data;
    capture->launch = numbers[KERNEL_LAUNCH];
    capture->dimensions = (cl_uint)numbers[KERNEL_DIMENSIONS];
    memcpy(capture->offset, numbers + KERNEL_OFFSET, sizeof capture->offset);
    memcpy(capture->global_size, numbers + KERNEL_GLOBAL_SIZE, sizeof capture->global_size);
    memcpy(capture->local_size, numbers + KERNEL_LOCAL_SIZE, sizeof capture->local_size);
    return NULL;
}

static const char *read_attachment(Capture *capture, const Record *record) {
    bool has_name = record->tag != RECORD_CONSTANT;
    capture->attachments[capture->attachment_count++] = (Attachment){
        record->tag, has_name ? record->strings[0].data : "", record->numbers[0], record->strings[has_name]};
    return NULL;
}

static const char *read_step(Capture *capture, const Record *record) {
    if (record->numbers[0] > STEP_LINK || record->numbers[1] > STEP_BUILD) return NEEDS_LATER_RELEASE;
    Step *step = &capture->steps[capture->step_count++];
    const Attachment *first =
        step == capture->steps ? capture->attachments : step[-1].attachments + step[-1].attachment_count;
    *step = (Step){.input = record->numbers[0],
                   .action = record->numbers[1],
                   .linked_count = record->numbers[0] == STEP_LINK ? record->numbers[2] : 0,
                   .content = record->strings[0],
                   .options = record->strings[1].data,
                   .folder = record->strings[2].data,
                   .attachments = first,
                   .attachment_count = capture->attachments + capture->attachment_count - first};
    return NULL;
}

size_t level_extent(const Memory *image, size_t level, size_t extent[3]) {
    size_t size = pixel_size(image->format);
    for (unsigned d = 0; d < 3; d++) {
        extent[d] =
            d < image_shape(image->image_type).dimensions ? MAX(image->extent[d] >> level, 1) : image->extent[d];
        size = saturating_product(size, extent[d]);
    }
    return size;
}

static bool image_is_consistent(const Memory *image) {
    ImageShape shape = image_shape(image->image_type);
    if (!shape.dimensions || !pixel_format_is_supported(image->format, image->image_type)) return false;
    if (image->last_level >= LIMIT_IMAGE_LEVELS) return false;
    for (unsigned d = 0; d < 3; d++)
        if (!image->extent[d] || (d >= shape.dimensions + shape.is_array && image->extent[d] != 1)) return false;
    size_t size = 0;
    for (size_t level = 0; level <= image->last_level; level++)
        size = saturating_sum(size, level_extent(image, level, (size_t[3]){0}));
    return size == image->input.size;
}

static const char *read_memory(Capture *capture, const Record *record) {
    const uint64_t *numbers = record->numbers;
    Memory *memory = &capture->memories[capture->memory_count++];
    *memory = (Memory){.image_type = numbers[MEMORY_IMAGE_TYPE],
                       .format = {numbers[MEMORY_CHANNEL_ORDER], numbers[MEMORY_CHANNEL_TYPE]},
                       .last_level = numbers[MEMORY_LAST_LEVEL],
                       .input = record->strings[0],
                       .output = record->strings[0]};
    memcpy(memory->extent, numbers + MEMORY_EXTENT, sizeof memory->extent);
    bool is_consistent = memory->image_type ? image_is_consistent(memory) : memory->input.size > 0;
    return is_consistent ? NULL : DAMAGED("the size or format of a buffer or image is wrong");
}

static bool lies_in_its_memory(const Capture *capture, const CapturedArgument *argument) {
    if (argument->memory >= capture->memory_count) return false;
    const Memory *memory = &capture->memories[argument->memory];
    return (argument->kind == CAPTURED_IMAGE) == (memory->image_type != 0) &&
           range_fits(argument->offset, argument->size, memory->input.size);
}

static const char *read_argument(Capture *capture, const Record *record) {
    const uint64_t *numbers = record->numbers;
    if (numbers[0] > CAPTURED_SAMPLER) return NEEDS_LATER_RELEASE;
    CapturedArgument *argument = &capture->arguments[capture->argument_count++];
    *argument = (CapturedArgument){.kind = numbers[0],
                                   .name = record->strings[0].data,
                                   .type_name = record->strings[1].data,
                                   .base_type_name = record->strings[2].data,
                                   .value = record->strings[3]};
    if (argument->kind == CAPTURED_LOCAL) argument->size = numbers[1];
    if (argument->kind == CAPTURED_SAMPLER)
        argument->sampler = (CapturedSampler){numbers[1], numbers[2], numbers[3], numbers[4], numbers[5], numbers[6]};
    if (!argument_has_memory(argument)) return NULL;
    argument->memory = numbers[1];
    argument->offset = numbers[2];
    argument->size = numbers[3];
    argument->access = numbers[4] & KERNEL_ACCESS_FLAGS;
    return lies_in_its_memory(capture, argument) ? NULL : DAMAGED("an argument lies outside its memory");
}

static const char *read_output(Capture *capture, const Record *record) {
    uint64_t index = record->numbers[0];
    if (index >= capture->memory_count || record->strings[0].size != capture->memories[index].input.size)
        return DAMAGED("an output does not fit its memory");
    capture->memories[index].output = record->strings[0];
    return NULL;
}

static const char *read_record(Capture *capture, const Record *record) {
    switch (record->tag) {
    case RECORD_KERNEL: return read_kernel(capture, record);
    case RECORD_FILE:
    case RECORD_HEADER:
    case RECORD_CONSTANT: return read_attachment(capture, record);
    case RECORD_STEP: return read_step(capture, record);
    case RECORD_MEMORY: return read_memory(capture, record);
    case RECORD_ARGUMENT: return read_argument(capture, record);
    case RECORD_OUTPUT: return read_output(capture, record);
    case RECORD_WARNING: capture->warning = record->strings[0].data; return NULL;
    case RECORD_DONE:
        capture->has_outputs = true;
        capture->changes_variables = record->numbers[0];
        return NULL;
    default: return record_is_optional(record->tag) ? NULL : NEEDS_LATER_RELEASE;
    }
}

static bool steps_make_one_program(const Capture *capture) {
    size_t count = 0;
    for (const Step *step = capture->steps; step < capture->steps + capture->step_count; step++) {
        if (step->linked_count > count || (step->input == STEP_LINK && !step->linked_count)) return false;
        count = count - step->linked_count + 1;
    }
    return count == 1;
}

const char *capture_parse(Capture *capture, ByteSpan file) {
    *capture = (Capture){0};
    ByteSpan records = {0};
    const char *fault = find_records(file, &records);
    if (!fault) fault = allocate_lists(capture, records);
    bool has_more_bytes = file.size > sizeof(CaptureHeader) + records.size;
    for (Record record; !fault && take_record(&records, &record);) fault = read_record(capture, &record);
    if (fault) return fault;
    if (!capture->kernel || !steps_make_one_program(capture)) return DAMAGED("it lacks a kernel or a program");
    return capture->has_outputs && has_more_bytes ? DAMAGED("something follows its end") : NULL;
}

void capture_free(Capture *capture) {
    deallocate(capture->attachments);
    deallocate(capture->steps);
    deallocate(capture->memories);
    deallocate(capture->arguments);
}
