// Finds and describes the elements in which a replay's memory differs from the capture's. It counts elements from the
// argument that lies lowest in the memory, and takes their type from the arguments if those agree.
#include "tools/weftcl/compare.h"

#include "tools/weftcl/elements.h"
#include "tools/weftcl/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { SHOWN_DIFFERENCES = 4 };

typedef struct View {
    const char *name;
    size_t offset;
    ElementType type;
} View;

static View view_of(const Capture *capture, size_t index) {
    const Memory *memory = &capture->memories[index];
    View view = {NULL, 0, BYTE_ELEMENTS};
    bool has_one_type = true;
    for (size_t i = 0; i < capture->argument_count; i++) {
        const CapturedArgument *argument = &capture->arguments[i];
        if (!argument_has_memory(argument) || argument->memory != index) continue;
        ElementType type =
            memory->image_type ? element_type_of_image(memory->format) : element_type_named(argument->base_type_name);
        size_t stride = (size_t)type.size * stored_lanes(type);
        has_one_type &= argument->offset % stride == 0 && (!view.name || !memcmp(&type, &view.type, sizeof type));
        if (view.name && view.offset <= argument->offset) continue;
        view = (View){*argument->name ? printable(argument->name) : text("argument %zu", i), argument->offset, type};
    }
    if (!view.name) view.name = "memory";
    if (!has_one_type) view.type = BYTE_ELEMENTS;
    return view;
}

static bool is_tolerated(ElementType type, const void *replayed, const void *captured, Tolerance tolerance) {
    if (!tolerance.is_given || type.kind != ELEMENT_REAL) return false;
    double got = real_element(type, replayed), wanted = real_element(type, captured);
    if (!isfinite(got) || !isfinite(wanted)) return isnan(got) && isnan(wanted);
    return fabs(got - wanted) <= tolerance.absolute + tolerance.relative * fabs(wanted);
}

// Such as "data[5]", "points[2].s1" or "byte 17 of nodes".
static const char *element_name(const View *view, ElementType type, size_t at) {
    size_t lanes = stored_lanes(type), stride = type.size * lanes;
    ptrdiff_t index = (ptrdiff_t)(at / stride - view->offset / stride);
    if (type.kind == ELEMENT_BYTE) return text("byte %td of %s", index, view->name);
    return lanes == 1 ? text("%s[%td]", view->name, index)
                      : text("%s[%td].s%zx", view->name, index, at / type.size % lanes);
}

void compare_memory(Comparison *comparison, const Capture *capture, size_t memory, const void *replayed,
                    Tolerance tolerance) {
    ByteSpan output = capture->memories[memory].output;
    if (!memcmp(replayed, output.data, output.size)) return;
    View view = view_of(capture, memory);
    ElementType type = view.type;
    uint64_t count = 0;
    const char *examples = "";
    for (size_t at = 0; at < output.size; at += type.size) {
        if (output.size - at < type.size) type = BYTE_ELEMENTS;
        const char *got = (const char *)replayed + at, *wanted = (const char *)output.data + at;
        bool is_padding = type.lanes == 3 && at / type.size % 4 == 3;
        if (is_padding || !memcmp(got, wanted, type.size)) continue;
        if (is_tolerated(type, got, wanted, tolerance))
            comparison->tolerated++;
        else if (count++ < SHOWN_DIFFERENCES)
            examples = text("%s\n    %s is %s, and was captured as %s", examples, element_name(&view, type, at),
                            element_text(type, got), element_text(type, wanted));
    }
    if (!count) return;
    comparison->different += count;
    comparison->details =
        text("%s\n  %s: %" PRIu64 " of %zu %s%s", comparison->details ? comparison->details : "", view.name, count,
             output.size / view.type.size, view.type.kind == ELEMENT_BYTE ? "bytes" : "elements", examples);
}
