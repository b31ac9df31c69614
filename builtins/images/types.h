// The image types of OpenCL C, and where their pixels lie.
#pragma once

#include "builtins/images/handles.h"
#include "builtins/primitives.h"

// The overloads are thin wrappers around a few such functions, which get the shape, the format and the sampler as
// plain integers. They stay whole in the library, so that a kernel copies only the path that its constants take.
#define SPECIALISED __attribute__((noinline))
#define HELPER static inline __attribute__((always_inline))

// Every image is addressed by x, y and z, where z is a slice or a layer.
typedef enum Shape {
    HAS_ROWS = 1,
    HAS_SLICES = 2,
    HAS_LAYERS = 4,
    SHAPE_1D = 0,
    SHAPE_1D_ARRAY = HAS_LAYERS,
    SHAPE_2D = HAS_ROWS,
    SHAPE_2D_ARRAY = HAS_ROWS | HAS_LAYERS,
    SHAPE_3D = HAS_ROWS | HAS_SLICES,
} Shape;

#define XYZ_1D(at) at, 0, 0
#define XYZ_1D_ARRAY(at) at.x, 0, at.y
#define XYZ_2D(at) at.x, at.y, 0
#define XYZ_2D_ARRAY(at) at.x, at.y, at.z
#define XYZ_3D(at) at.x, at.y, at.z

// F(type, shape, size of a coordinate, ...)
#define EACH_SAMPLED_COLOUR_IMAGE(F, ...)                                                                              \
    F(image1d_t, 1D, , ##__VA_ARGS__)                                                                                  \
    F(image1d_array_t, 1D_ARRAY, 2, ##__VA_ARGS__)                                                                     \
    F(image2d_t, 2D, 2, ##__VA_ARGS__)                                                                                 \
    F(image2d_array_t, 2D_ARRAY, 4, ##__VA_ARGS__)                                                                     \
    F(image3d_t, 3D, 4, ##__VA_ARGS__)
#define EACH_COLOUR_IMAGE(F, ...) EACH_SAMPLED_COLOUR_IMAGE(F, ##__VA_ARGS__) F(image1d_buffer_t, 1D, , ##__VA_ARGS__)
#define EACH_DEPTH_IMAGE(F, ...)                                                                                       \
    F(image2d_depth_t, 2D, 2, ##__VA_ARGS__) F(image2d_array_depth_t, 2D_ARRAY, 4, ##__VA_ARGS__)

// The first arguments of a SPECIALISED function.
#define DESCRIBE(image, shape) __weft_handle(image), SHAPE_##shape, __weft_image_format(__weft_handle(image))

HELPER int z_extent(const global WeftImage *image, Shape shape) {
    return shape & HAS_LAYERS ? image->layers : shape & HAS_SLICES ? image->depth : 1;
}

HELPER int y_extent(const global WeftImage *image, Shape shape) { return shape & HAS_ROWS ? image->height : 1; }

HELPER bool within(int index, int extent) { return (uint)index < (uint)extent; }

HELPER global uchar *row_address(const global WeftImage *image, int y, int z) {
    return image->pixels + z * (long)image->slice_pitch + y * (long)image->row_pitch;
}
