// The entry points that create images and answer questions about them.
#include "runtime/memory/image.h"

#include "device/machine/limits.h"
#include "device/memory/pixel.h"
#include "icd/common/availability.h"
#include "icd/common/info.h"
#include "icd/common/properties.h"
#include "icd/memory/memory_checks.h"

typedef struct ImageRequest {
    cl_context context;
    const cl_mem_properties *properties;
    cl_mem_flags flags;
    const cl_image_format *format;
    const cl_image_desc *description;
    void *host_pointer;
    bool is_deprecated_call; // clCreateImage2D or 3D, which have rules and error codes of their own
} ImageRequest;

static cl_int check_description(cl_context context, const cl_image_desc *description) {
    REQUIRE(description, context, CL_INVALID_IMAGE_DESCRIPTOR, "the image descriptor is NULL");
    cl_mem_object_type type = description->image_type;
    REQUIRE(image_shape(type).dimensions, context, CL_INVALID_IMAGE_DESCRIPTOR, "%#x is no image type", type);
    REQUIRE(!description->num_samples, context, CL_INVALID_IMAGE_DESCRIPTOR, "num_samples must be zero");
    cl_mem parent = description->mem_object;
    if (!parent && type != CL_MEM_OBJECT_IMAGE1D_BUFFER) return CL_SUCCESS;
    REQUIRE(object_is(parent, OBJECT_MEMORY) && parent->object.context == context, context, CL_INVALID_IMAGE_DESCRIPTOR,
            "mem_object is no memory object of this context");
    if (type == CL_MEM_OBJECT_IMAGE2D) TRY(check_offered(context, OBJECT_CONTEXT, "cl_khr_image2d_from_buffer"));
    bool suits_2d = memory_is_buffer(parent) || parent->type == CL_MEM_OBJECT_IMAGE2D;
    bool suits =
        type == CL_MEM_OBJECT_IMAGE2D ? suits_2d : type == CL_MEM_OBJECT_IMAGE1D_BUFFER && memory_is_buffer(parent);
    REQUIRE(suits, context, CL_INVALID_IMAGE_DESCRIPTOR,
            "only a 1D image buffer can be made from a buffer, and a 2D image from a buffer or a 2D image");
    return CL_SUCCESS;
}

static cl_int check_format(cl_context context, const cl_image_format *format) {
    REQUIRE(format, context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the image format is NULL");
    REQUIRE(pixel_format_is_defined(*format), context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            "channel order %#x with type %#x is no image format", format->image_channel_order,
            format->image_channel_data_type);
    return CL_SUCCESS;
}

// Depth and sRGB images both came with OpenCL 2.0.
static bool is_format_offered(cl_image_format format, cl_mem_object_type type) {
    cl_channel_order order = format.image_channel_order;
    bool is_later = order == CL_DEPTH || order == CL_sRGBA || order == CL_sBGRA;
    return pixel_format_is_supported(format, type) && (!is_later || device_offers("cl_khr_depth_images"));
}

static cl_int read_side(cl_context context, const char *name, size_t given, size_t largest, uint32_t *side) {
    REQUIRE(given && given <= largest, context, CL_INVALID_IMAGE_SIZE, "the %s %zu is not between 1 and %zu", name,
            given, largest);
    *side = (uint32_t)given;
    return CL_SUCCESS;
}

static cl_int read_sides(const ImageRequest *request, WeftImage *layout) {
    cl_context context = request->context;
    const cl_image_desc *description = request->description;
    ImageShape shape = image_shape(description->image_type);
    size_t largest = shape.dimensions == 3 ? LIMIT_IMAGE_3D_SIZE : device_profile()->image_2d_size;
    if (description->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) largest = device_limits()->image_buffer_size;
    layout->height = layout->depth = layout->layers = 1;
    TRY(read_side(context, "width", description->image_width, largest, &layout->width));
    if (shape.dimensions >= 2) TRY(read_side(context, "height", description->image_height, largest, &layout->height));
    if (shape.dimensions == 3) TRY(read_side(context, "depth", description->image_depth, largest, &layout->depth));
    if (shape.is_array)
        TRY(read_side(context, "array size", description->image_array_size, LIMIT_IMAGE_LAYERS, &layout->layers));
    REQUIRE(!request->is_deprecated_call || shape.dimensions < 3 || layout->depth > 1, context, CL_INVALID_IMAGE_SIZE,
            "this call needs a depth of at least 2");
    return CL_SUCCESS;
}

static cl_int read_levels(const ImageRequest *request, WeftImage *layout) {
    cl_context context = request->context;
    cl_uint count = request->description->num_mip_levels;
    cl_mem parent = request->description->mem_object;
    if (count <= 1) return CL_SUCCESS;
    REQUIRE(device_offers("cl_khr_mipmap_image"), context, CL_INVALID_IMAGE_DESCRIPTOR,
            "the profile '%s' has no mipmapped images", device_profile()->name);
    REQUIRE(count <= LIMIT_IMAGE_LEVELS, context, CL_INVALID_IMAGE_DESCRIPTOR, "num_mip_levels is %u, which exceeds %d",
            count, LIMIT_IMAGE_LEVELS);
    REQUIRE(!request->host_pointer, context, CL_INVALID_VALUE, "a mipmapped image cannot be made from a host pointer");
    REQUIRE(!parent || !memory_is_buffer(parent), context, CL_INVALID_IMAGE_DESCRIPTOR,
            "a mipmapped image cannot be made from a buffer");
    REQUIRE(request->format->image_channel_order != CL_DEPTH, context, CL_INVALID_IMAGE_DESCRIPTOR,
            "a depth image cannot be mipmapped");
    layout->last_level = count - 1;
    return CL_SUCCESS;
}

static cl_int read_pitches(const ImageRequest *request, WeftImage *layout) {
    cl_context context = request->context;
    const cl_image_desc *description = request->description;
    cl_mem parent = description->mem_object;
    cl_int code = request->is_deprecated_call ? CL_INVALID_IMAGE_SIZE : CL_INVALID_IMAGE_DESCRIPTOR;
    size_t row_pitch = description->image_row_pitch;
    size_t slice_pitch = shape_has_slices(image_shape(description->image_type)) ? description->image_slice_pitch : 0;
    REQUIRE(request->host_pointer || parent || !(row_pitch || slice_pitch), context, code,
            "the pitches must be zero without a host pointer");

    size_t pixel = pixel_size(*request->format), row_size = layout->width * pixel;
    if (!row_pitch) row_pitch = parent && !memory_is_buffer(parent) ? parent->image.row_pitch : row_size;
    REQUIRE(row_pitch >= row_size, context, code, "the row pitch %zu is less than a row of %zu bytes", row_pitch,
            row_size);
    REQUIRE(row_pitch % pixel == 0, context, parent ? CL_INVALID_IMAGE_FORMAT_DESCRIPTOR : code,
            "the row pitch %zu is no multiple of a pixel's %zu bytes", row_pitch, pixel);

    size_t slice_size = saturating_product(row_pitch, layout->height);
    REQUIRE(!slice_pitch || (slice_pitch >= slice_size && slice_pitch % row_pitch == 0), context, code,
            "the slice pitch %zu must be at least %zu and a multiple of the row pitch %zu", slice_pitch, slice_size,
            row_pitch);
    layout->row_pitch = row_pitch;
    layout->slice_pitch = slice_pitch ? slice_pitch : slice_size;
    return CL_SUCCESS;
}

// An image may be made from another if their channel orders give the same result here.
static cl_channel_order plain_order(cl_channel_order order) {
    switch (order) {
    case CL_sRGBA: return CL_RGBA;
    case CL_sBGRA: return CL_BGRA;
    case CL_DEPTH: return CL_R;
    default: return order;
    }
}

static cl_int check_view_of_image(cl_mem parent, cl_image_format format, const WeftImage *layout) {
    cl_image_format parents = image_format(parent);
    REQUIRE(format.image_channel_data_type == parents.image_channel_data_type &&
                plain_order(format.image_channel_order) == plain_order(parents.image_channel_order),
            parent, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the format is not compatible with that of mem_object");
    REQUIRE(layout->width == parent->image.width && layout->height == parent->image.height &&
                layout->row_pitch == parent->image.row_pitch && layout->last_level == parent->image.last_level,
            parent, CL_INVALID_IMAGE_DESCRIPTOR, "the size, the row pitch and the levels must be those of mem_object");
    return CL_SUCCESS;
}

static cl_int check_view_of_buffer(cl_mem buffer, const ImageRequest *request, size_t size) {
    REQUIRE(size <= buffer->size, buffer, CL_INVALID_IMAGE_DESCRIPTOR,
            "an image of %zu bytes does not fit in a buffer of %zu bytes", size, buffer->size);
    size_t alignment = LIMIT_IMAGE_BASE_ALIGNMENT * pixel_size(*request->format);
    REQUIRE(request->description->image_type != CL_MEM_OBJECT_IMAGE2D || (uintptr_t)buffer->bytes % alignment == 0,
            buffer, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the buffer's host pointer is not aligned to %zu bytes",
            alignment);
    return CL_SUCCESS;
}

static cl_int create_checked_image(const ImageRequest *request, cl_mem *image) {
    cl_context context = request->context;
    TRY(context_check_usable(context));
    PropertyList properties;
    TRY(read_properties(context, CL_INVALID_PROPERTY, request->properties, NULL, 0, &properties));
    TRY(check_format(context, request->format));
    TRY(check_description(context, request->description));
    cl_image_format format = *request->format;
    cl_mem_object_type type = request->description->image_type;
    cl_mem parent = request->description->mem_object;
    MemorySource source = {context, request->flags, request->host_pointer, parent, .properties = properties};
    TRY(check_source(&source));
    REQUIRE(!parent || !(parent->flags & ~request->flags & CL_MEM_IMMUTABLE_EXT), context, CL_INVALID_VALUE,
            "an image made from an immutable object must be CL_MEM_IMMUTABLE_EXT too");

    WeftImage layout = {.format = WEFT_IMAGE_FORMAT(format.image_channel_order, format.image_channel_data_type)};
    TRY(read_sides(request, &layout));
    REQUIRE(is_format_offered(format, type), context, CL_IMAGE_FORMAT_NOT_SUPPORTED,
            "channel order %#x with type %#x is not supported for this image type", format.image_channel_order,
            format.image_channel_data_type);
    TRY(read_levels(request, &layout));
    TRY(read_pitches(request, &layout));

    size_t size = image_size(layout);
    size_t largest = device_limits()->allocation_size;
    if (parent)
        TRY(memory_is_buffer(parent) ? check_view_of_buffer(parent, request, size)
                                     : check_view_of_image(parent, format, &layout));
    REQUIRE(size <= largest, context, CL_MEM_OBJECT_ALLOCATION_FAILURE,
            "an image of %zu bytes exceeds CL_DEVICE_MAX_MEM_ALLOC_SIZE (%zu)", size, largest);
    return image_create(&source, type, layout, request->description->num_mip_levels, image);
}

static cl_mem create_image(ImageRequest request, cl_int *errcode_ret) {
    cl_mem image = NULL;
    set_error(errcode_ret, create_checked_image(&request, &image));
    return image;
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format, const cl_image_desc *desc,
                     void *host_ptr, cl_int *errcode_ret) {
    ENTER();
    return create_image((ImageRequest){context, NULL, flags, format, desc, host_ptr, false}, errcode_ret);
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                   const cl_image_format *format, const cl_image_desc *desc, void *host_ptr,
                                   cl_int *errcode_ret) {
    ENTER();
    if (is_refused(check_version(context, OBJECT_CONTEXT, 300), errcode_ret)) return NULL;
    return create_image((ImageRequest){context, properties, flags, format, desc, host_ptr, false}, errcode_ret);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                       size_t height, size_t row_pitch, void *host_ptr, cl_int *errcode_ret) {
    ENTER();
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, width, height, .image_row_pitch = row_pitch};
    return create_image((ImageRequest){context, NULL, flags, format, &description, host_ptr, true}, errcode_ret);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                       size_t height, size_t depth, size_t row_pitch, size_t slice_pitch, void *host_ptr,
                       cl_int *errcode_ret) {
    ENTER();
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE3D,           width, height, depth, .image_row_pitch = row_pitch,
                                 .image_slice_pitch = slice_pitch};
    return create_image((ImageRequest){context, NULL, flags, format, &description, host_ptr, true}, errcode_ret);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint num_entries,
                                  cl_image_format *formats, cl_uint *num_image_formats) {
    ENTER();
    REQUIRE_HANDLE(context, OBJECT_CONTEXT);
    TRY(check_memory_flags(context, flags, MEMORY_OBJECT_FLAGS | CL_MEM_KERNEL_READ_AND_WRITE));
    REQUIRE(image_shape(type).dimensions, context, CL_INVALID_VALUE, "%#x is no image type", type);
    REQUIRE(num_entries || !formats, context, CL_INVALID_VALUE, "the list has room for no format");
    cl_uint count = 0;
    for (size_t i = 0; i < pixel_format_count; i++) {
        if (!is_format_offered(pixel_formats[i], type)) continue;
        if (formats && count < num_entries) formats[count] = pixel_formats[i];
        count++;
    }
    if (num_image_formats) *num_image_formats = count;
    return CL_SUCCESS;
}

cl_int clGetImageInfo(cl_mem image, cl_image_info name, size_t size, void *value, size_t *size_ret) {
    ENTER();
    TRY(check_memory(image, MEMORY_IMAGE));
    const InfoSink *sink = &(InfoSink){image, size, value, size_ret};
    const WeftImage *layout = &image->image;
    cl_image_format format = image_format(image);
    ImageShape shape = image_shape(image->type);
    switch (name) {
    case CL_IMAGE_FORMAT: return info_bytes(sink, &format, sizeof format);
    case CL_IMAGE_ELEMENT_SIZE: return info_size(sink, pixel_size(format));
    case CL_IMAGE_ROW_PITCH: return info_size(sink, layout->row_pitch);
    case CL_IMAGE_SLICE_PITCH: return info_size(sink, shape_has_slices(shape) ? layout->slice_pitch : 0);
    case CL_IMAGE_WIDTH: return info_size(sink, layout->width);
    case CL_IMAGE_HEIGHT: return info_size(sink, shape.dimensions >= 2 ? layout->height : 0);
    case CL_IMAGE_DEPTH: return info_size(sink, shape.dimensions == 3 ? layout->depth : 0);
    case CL_IMAGE_ARRAY_SIZE: return info_size(sink, shape.is_array ? layout->layers : 0);
    case CL_IMAGE_BUFFER:
        return info_pointer(sink, image->parent && memory_is_buffer(image->parent) ? image->parent : NULL);
    case CL_IMAGE_NUM_MIP_LEVELS: return info_uint(sink, image->levels ? layout->last_level + 1 : 0);
    case CL_IMAGE_NUM_SAMPLES: return info_uint(sink, 0);
    default: return info_unknown(sink, name);
    }
}
