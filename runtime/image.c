// Creates images and finds regions in them.
#include "runtime/image.h"

#include "device/copy.h"
#include "device/pixel.h"
#include "runtime/error.h"

ImageShape image_shape(cl_mem_object_type type) {
    switch (type) {
    case CL_MEM_OBJECT_IMAGE1D:
    case CL_MEM_OBJECT_IMAGE1D_BUFFER: return (ImageShape){1, false};
    case CL_MEM_OBJECT_IMAGE1D_ARRAY: return (ImageShape){1, true};
    case CL_MEM_OBJECT_IMAGE2D: return (ImageShape){2, false};
    case CL_MEM_OBJECT_IMAGE2D_ARRAY: return (ImageShape){2, true};
    case CL_MEM_OBJECT_IMAGE3D: return (ImageShape){3, false};
    default: return (ImageShape){0, false};
    }
}

// Row by row, since the application's memory may end with its last pixel.
static void copy_pixels_from(cl_mem image, void *host_pointer) {
    size_t extent[3];
    image_extent(image, extent);
    Block to = image_block(image, (size_t[3]){0}, extent), from = to;
    from.start = host_pointer;
    copy_block(NULL, to, from);
}

cl_int image_create(const MemorySource *source, cl_mem_object_type type, WeftImage layout, size_t size,
                    cl_mem *created) {
    TRY(memory_create(source, type, size, created));
    layout.pixels = (*created)->bytes;
    (*created)->image = layout;
    if (source->flags & CL_MEM_COPY_HOST_PTR) copy_pixels_from(*created, source->host_pointer);
    return CL_SUCCESS;
}

void image_extent(cl_mem image, size_t extent[3]) {
    ImageShape shape = image_shape(image->type);
    extent[0] = image->image.width;
    extent[1] = image->image.height;
    extent[2] = image->image.depth;
    if (shape.is_array) extent[shape.dimensions] = image->image.layers;
}

Block image_block(cl_mem image, const size_t origin[3], const size_t region[3]) {
    size_t pixel = pixel_size(image_format(image));
    size_t y_pitch = image->image.row_pitch, z_pitch = image->image.slice_pitch;
    if (image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY) y_pitch = z_pitch, z_pitch = image->size;
    unsigned char *start = image->bytes + origin[0] * pixel + origin[1] * y_pitch + origin[2] * z_pitch;
    return (Block){start, region[0] * pixel, region[1], region[2], y_pitch, z_pitch};
}
