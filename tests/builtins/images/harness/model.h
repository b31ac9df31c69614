// The reference model of images: what a kernel's read, write or sample should give, computed on the host.
#pragma once

#include "tests/harness/test.h"

// An image type as kernels see it. Every image has axes x, y and z, where z is a slice or a layer.
typedef struct {
    const char *name;
    const char *coordinate; // the swizzle that makes a coordinate of (x, y, z, 0)
    cl_mem_object_type type;
    bool rows, slices, layers, depth;
} Shape;

extern const Shape shapes[8];
extern const Shape *const shape_2d;

typedef struct {
    const Shape *shape;
    cl_image_format format;
    int extent[3];
    size_t pitch[3]; // the first is the size of a pixel
    size_t size;
    unsigned char *pixels;
    cl_mem memory;
} Image;

typedef struct {
    bool normalised;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
} Sampler;

// Integers too are held as doubles.
typedef struct {
    double c[4];
} Colour;

typedef enum { REALS, SIGNED_INTEGERS, UNSIGNED_INTEGERS } ColourKind;

ColourKind colour_kind(cl_image_format format);
bool is_srgb(cl_image_format format);
size_t pixel_size(cl_image_format format);
double srgb_to_linear(double c);
double linear_to_srgb(double c);

unsigned char *pixel_address(const Image *image, const int at[3]); // NULL outside the image
Colour model_read(const Image *image, const int at[3]);            // The border outside the image.
void model_write(const Image *image, const int at[3], Colour colour);
Colour model_sample(const Image *image, Sampler sampler, const float at[3]);
