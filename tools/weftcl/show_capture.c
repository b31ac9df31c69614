// Lists a capture's launch, program and arguments for `weftcl replay --show`, and its source for --source.
#include "tools/weftcl/show_capture.h"

#include "tools/weftcl/elements.h"
#include "tools/weftcl/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { SHOWN_ELEMENTS = 16 };

static const char *sizes_text(const size_t *sizes, unsigned count) {
    return count == 1 ? text("%zu", *sizes) : text("%zu x %s", *sizes, sizes_text(sizes + 1, count - 1));
}

static void show_step(const Step *step) {
    static const char *const inputs[] = {"source", "SPIR-V", "a binary, for WeftCL alone"};
    static const char *const actions[] = {"Loaded", "Compiled", "Built"};
    const char *options = *step->options ? text(", with %s", printable(step->options)) : "";
    if (step->input == STEP_LINK)
        print_row("Linked", "%zu of the programs above%s", step->linked_count, options);
    else
        print_row(actions[step->action], "%s (%s)%s", inputs[step->input], size_text(step->content.size), options);
    for (const Attachment *item = step->attachments; item < step->attachments + step->attachment_count; item++) {
        if (item->tag == RECORD_CONSTANT)
            print_row("", "specialisation constant %" PRIu64, item->id);
        else
            print_row("", "%s %s", item->tag == RECORD_FILE ? "includes" : "embedded header", printable(item->name));
    }
}

static const char *value_text(const CapturedArgument *argument) {
    ElementType type = element_type_named(argument->base_type_name);
    size_t count =
        type.lanes == 3 && argument->value.size == 4 * (size_t)type.size ? 3 : argument->value.size / type.size;
    const char *result = "";
    for (size_t i = 0; i < count && i < SHOWN_ELEMENTS; i++)
        result = text("%s%s%s", result, i ? " " : "",
                      element_text(type, (const char *)argument->value.data + i * type.size));
    return count > SHOWN_ELEMENTS ? text("%s ...", result) : result;
}

static const char *memory_text(const Capture *capture, const CapturedArgument *argument) {
    const Memory *memory = &capture->memories[argument->memory];
    const char *whole = size_text(memory->input.size), *what;
    if (argument->kind == CAPTURED_IMAGE)
        what = text("image of %s pixels", sizes_text(memory->extent, 3));
    else if (argument->kind == CAPTURED_POINTER)
        what = text("pointer to byte %zu of %s", argument->offset, whole);
    else if (argument->size < memory->input.size)
        what = text("buffer of %s, at byte %zu of %s", size_text(argument->size), argument->offset, whole);
    else
        what = text("buffer of %s", whole);
    return text("%s, in memory %zu%s", what, argument->memory,
                memory->output.data == memory->input.data ? "" : ", changed");
}

static const char *argument_text(const Capture *capture, const CapturedArgument *argument) {
    const CapturedSampler *sampler = &argument->sampler;
    switch (argument->kind) {
    case CAPTURED_VALUE: return value_text(argument);
    case CAPTURED_LOCAL: return text("%s of local memory", size_text(argument->size));
    case CAPTURED_NULL: return "null";
    case CAPTURED_SAMPLER:
        return text("%s filter, %s coordinates", sampler->filter == CL_FILTER_LINEAR ? "linear" : "nearest",
                    sampler->is_normalised ? "normalised" : "pixel");
    default: return memory_text(capture, argument);
    }
}

void show_capture(const char *path, const Capture *capture) {
    unsigned dimensions = capture->dimensions;
    const size_t *offset = capture->offset;
    printf("%s: launch %" PRIu64 " of kernel %s in %s, captured by WeftCL %s\n", printable(path), capture->launch,
           printable(capture->kernel), printable(capture->host_program), printable(capture->release));
    print_row("Sizes", "global %s, local %s%s", sizes_text(capture->global_size, dimensions),
              capture->local_size[0] ? sizes_text(capture->local_size, dimensions) : "left to the driver",
              offset[0] || offset[1] || offset[2] ? text(", offset %s", sizes_text(offset, dimensions)) : "");
    for (size_t i = 0; i < capture->step_count; i++) show_step(&capture->steps[i]);
    for (size_t i = 0; i < capture->argument_count; i++) {
        const CapturedArgument *argument = &capture->arguments[i];
        print_row(i ? "" : "Arguments", "%s %s: %s", printable(argument->type_name), printable(argument->name),
                  argument_text(capture, argument));
    }
    if (!capture->has_outputs) print_row("Outputs", "none, since the launch did not finish");
    if (capture->warning) print_row("Warning", "%s", printable(capture->warning));
}

// A file or a pipe gets the very bytes, but a terminal no control characters.
static void print_text(const char *title, ByteSpan content) {
    if (title) printf("// ---- %s\n", printable(title));
    if (isatty(STDOUT_FILENO))
        printf("%s", printable_lines(content.data));
    else
        (void)fwrite(content.data, 1, content.size, stdout);
    if (title && content.size && ((const char *)content.data)[content.size - 1] != '\n') putchar('\n');
}

const char *show_source(const Capture *capture) {
    bool is_alone = capture->step_count == 1 && !capture->attachment_count, has_source = false;
    for (const Step *step = capture->steps; step < capture->steps + capture->step_count; step++) {
        if (step->input != STEP_SOURCE) continue;
        has_source = true;
        print_text(is_alone ? NULL : SOURCE_NAME, step->content);
        for (size_t i = 0; i < step->attachment_count; i++)
            print_text(step->attachments[i].name, step->attachments[i].content);
    }
    return has_source ? NULL : "its program came from SPIR-V or a binary, so it has no source";
}
