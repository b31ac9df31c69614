// Gives the image tests their images, and kernels that read or write them at a list of coordinates.
#pragma once

#include "tests/builtins/images/harness/model.h"

// The compiler specialises a kernel on the formats and settings of its first few image and sampler arguments. A GENERAL
// kernel has so many dummy ones in front that it must decode the real ones at run time.
typedef enum { SPECIALISED, GENERAL } Variant;

typedef struct {
    cl_image_format list[256];
    cl_uint count;
} Formats;

Formats supported_formats(const Shape *shape, cl_mem_flags flags);

// Both make an image of varied colours. A padded image has odd sizes, and gaps after its rows and slices. A guarded
// image fills whole pages, so that inaccessible memory adjoins its first and last pixels.
Image make_padded_image(const Shape *shape, cl_image_format format);
Image make_guarded_image(const Shape *shape, cl_image_format format);
void release_image(Image *image);

// The tests' own copy of each level of a mipmapped image. All have the same `memory`.
enum { LEVELS = 5 };
typedef struct {
    Image level[LEVELS];
} Pyramid;

static inline bool may_have_levels(const Shape *shape) {
    return !shape->depth && shape->type != CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

// Makes a mipmapped image of varied colours. Its sides are odd, and reach 1 at different levels.
Pyramid make_pyramid(const Shape *shape, cl_image_format format);
void release_pyramid(Pyramid *pyramid);
// Checks that each level of the image holds what the test's own copy does.
void expect_pyramid(const Pyramid *pyramid);

// A whole level, as the host's commands name it.
typedef struct {
    size_t origin[4], region[3];
} Region;
Region region_of_level(const Pyramid *pyramid, int level);

// The format that the tests of a shape use.
cl_image_format usual_format(const Shape *shape);

// `body` sees `image`, `sampler`, its own `at` (an int4) and `colour` (a pointer to a uint4). It may use INT_AT and
// FLOAT_AT, which are coordinates, READ(...), which sets *colour, and WRITE(coordinate), which stores it.
cl_kernel build_access(const Shape *shape, ColourKind kind, Variant variant, const char *access, const char *body);

// A GENERAL kernel that does READ(sampler, FLOAT_AT) for reals, on an image of any shape that takes samplers. That
// read is slow to compile, so the shapes share it.
cl_kernel build_sampling_of_any_shape(void);
static inline bool takes_samplers(const Shape *shape) { return shape->type != CL_MEM_OBJECT_IMAGE1D_BUFFER; }

// A coordinate or a colour.
typedef union {
    cl_int i[4];
    cl_uint u[4];
    cl_float f[4];
} Quad;

void run_access(cl_kernel kernel, const Image *image, Sampler sampler, size_t count, const Quad *at, Quad *colours);
void run_access_with(cl_kernel kernel, const Image *image, cl_sampler sampler, size_t count, const Quad *at,
                     Quad *colours);

extern const Sampler edge_sampler;

Colour to_colour(Quad quad, ColourKind kind);
void expect_colour(const Image *image, Quad got, Colour want, double tolerance, const char *where);

// Gives a pseudo-random number in [low, high).
float random_between(float low, float high);
