// Images: memory objects whose bytes are laid out as their WeftImage says.
#pragma once

#include "device/block.h"
#include "runtime/memory.h"

typedef struct ImageShape {
    unsigned dimensions; // of one layer; zero if the type is no image type
    bool is_array;
} ImageShape;

ImageShape image_shape(cl_mem_object_type type);

// Whether the slice pitch means anything.
static inline bool shape_has_slices(ImageShape shape) { return shape.is_array || shape.dimensions == 3; }

// `layout` lacks only its pixels.
cl_int image_create(const MemorySource *source, cl_mem_object_type type, WeftImage layout, size_t size,
                    cl_mem *created);

static inline cl_image_format image_format(cl_mem image) {
    return (cl_image_format){image->image.format >> 16, image->image.format & 0xffff};
}

// Coordinates here are the API's: an array's layer takes the first coordinate that its type leaves free.
void image_extent(cl_mem image, size_t extent[3]);
// The region lies within the extent.
Block image_block(cl_mem image, const size_t origin[3], const size_t region[3]);
