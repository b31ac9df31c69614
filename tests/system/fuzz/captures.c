// Fuzzes the reader of captures. Each input is tried as it is, and again with the right length and checksum, which no
// mutation would find. Whatever the reader accepts must lie within the file.
#include "tests/system/fuzz/harness/fuzz_target.h"
#include "tools/weftcl/capture_file.h"

#include <libgen.h>

void make_seeds(void) {
    static char bytes[1 << 16];
    char *path = allocate_text("%s/../../tools/weftcl/stored/version_1.weftcap", dirname((char[]){__FILE__}));
    FILE *file = open_stream(path);
    CHECK(file);
    add_seed((ByteSpan){bytes, fread(bytes, 1, sizeof bytes, file)});
    CHECK(!fclose(file));
    deallocate(path);
}

static void check_span(ByteSpan file, ByteSpan span) {
    size_t start = (uintptr_t)span.data - (uintptr_t)file.data;
    CHECK(!span.size || (start < file.size && span.size < file.size - start));
    CHECK(!((const char *)span.data)[span.size]);
}

static void check_capture(ByteSpan file, const Capture *capture) {
    check_span(file, span_of_text(capture->kernel));
    for (const Step *step = capture->steps; step < capture->steps + capture->step_count; step++) {
        check_span(file, step->content);
        check_span(file, span_of_text(step->options));
        for (size_t i = 0; i < step->attachment_count; i++) check_span(file, step->attachments[i].content);
    }
    for (const Memory *memory = capture->memories; memory < capture->memories + capture->memory_count; memory++) {
        check_span(file, memory->input);
        check_span(file, memory->output);
        CHECK(memory->input.size == memory->output.size);
        CHECK(!memory->image_type || level_extent(memory, 0, (size_t[3]){0}) <= memory->input.size);
    }
    for (size_t i = 0; i < capture->argument_count; i++) {
        const CapturedArgument *argument = &capture->arguments[i];
        check_span(file, argument->value);
        if (!argument_has_memory(argument)) continue;
        size_t size = capture->memories[argument->memory].input.size;
        CHECK(argument->offset <= size && argument->size <= size - argument->offset);
    }
}

static void try_file(ByteSpan file) {
    Capture capture;
    if (!capture_parse(&capture, file)) check_capture(file, &capture);
    capture_free(&capture);
}

void try_input(ByteSpan input) {
    try_file(input);
    if (input.size < sizeof(CaptureHeader)) return;
    CaptureHeader *sealed = duplicate(input.data, input.size);
    sealed->size = input.size - sizeof *sealed;
    sealed->checksum = hash_of(sealed + 1, sealed->size);
    try_file((ByteSpan){sealed, input.size});
    deallocate(sealed);
}
