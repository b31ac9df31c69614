// Finds the pixels that a read covers, and filters them.
#include "builtins/images/sample.h"

#include "builtins/images/addressing.h"
#include "builtins/images/decode.h"

typedef struct Texel {
    const global uchar *row;
    int x;
    bool inside;
} Texel;

HELPER Texel texel(const global WeftImage *image, Index x, Index y, Index z) {
    return (Texel){row_address(image, y.at, z.at), x.at, x.inside && y.inside && z.inside};
}

HELPER Index only(int index) { return (Index){index, true}; }

HELPER Texel texel_at(const global WeftImage *image, Shape shape, uint sampler, int x, int y, int z) {
    Index row = only(0), slice = only(0);
    if (shape & HAS_ROWS) row = clamped(y, image->height, sampler);
    if (shape & HAS_SLICES) slice = clamped(z, image->depth, sampler);
    if (shape & HAS_LAYERS) slice = only(clamp_to_edge(z, image->layers));
    return texel(image, clamped(x, image->width, sampler), row, slice);
}

HELPER Index layer(const global WeftImage *image, Shape shape, float r) {
    return only(shape & HAS_LAYERS ? nearest_layer(r, image->layers) : 0);
}

HELPER Texel nearest_texel(const global WeftImage *image, Shape shape, uint sampler, float s, float t, float r) {
    Index row = shape & HAS_ROWS ? nearest(t, image->height, sampler) : only(0);
    Index slice = shape & HAS_SLICES ? nearest(r, image->depth, sampler) : layer(image, shape, r);
    return texel(image, nearest(s, image->width, sampler), row, slice);
}

HELPER uint4 integers(Texel texel, uint format) {
    return __image_load_integers(texel.row, texel.x, texel.inside, format);
}

HELPER float4 reals(Texel texel, uint format) { return __image_load_reals(texel.row, texel.x, texel.inside, format); }

// Adds a row's share to `sum`. A weighted sum, unlike nested differences, is accurate beside a much larger neighbour.
HELPER float4 add_row(float4 sum, float weight, const global WeftImage *image, uint format, Span x, Index y, Index z) {
    sum = mad(reals(texel(image, x.low, y, z), format), weight * x.low_weight, sum);
    return mad(reals(texel(image, x.high, y, z), format), weight * x.high_weight, sum);
}

HELPER float4 add_slice(float4 sum, float weight, const global WeftImage *image, uint format, Span x, Span y, Index z) {
    sum = add_row(sum, weight * y.low_weight, image, format, x, y.low, z);
    return add_row(sum, weight * y.high_weight, image, format, x, y.high, z);
}

HELPER float4 blend(const global WeftImage *image, Shape shape, uint format, uint sampler, float s, float t, float r) {
    float4 nothing = -0.0f; // adding it is no operation
    Span x = neighbours(s, image->width, sampler);
    if (!(shape & HAS_ROWS)) return add_row(nothing, 1, image, format, x, only(0), layer(image, shape, r));
    Span y = neighbours(t, image->height, sampler);
    if (!(shape & HAS_SLICES)) return add_slice(nothing, 1, image, format, x, y, layer(image, shape, r));
    Span z = neighbours(r, image->depth, sampler);
    float4 front = add_slice(nothing, z.low_weight, image, format, x, y, z.low);
    return add_slice(front, z.high_weight, image, format, x, y, z.high);
}

SPECIALISED uint4 __image_fetch_integers(const global WeftImage *image, Shape shape, uint format, uint sampler, int x,
                                         int y, int z) {
    return integer_colour(integers(texel_at(image, shape, sampler, x, y, z), format), format);
}

SPECIALISED float4 __image_fetch_reals(const global WeftImage *image, Shape shape, uint format, uint sampler, int x,
                                       int y, int z) {
    return real_colour(reals(texel_at(image, shape, sampler, x, y, z), format), format);
}

SPECIALISED uint4 __image_sample_integers(const global WeftImage *image, Shape shape, uint format, uint sampler,
                                          float s, float t, float r) {
    return integer_colour(integers(nearest_texel(image, shape, sampler, s, t, r), format), format);
}

SPECIALISED float4 __image_sample_reals(const global WeftImage *image, Shape shape, uint format, uint sampler, float s,
                                        float t, float r) {
    float4 channels = sampler & WEFT_FILTER_LINEAR ? blend(image, shape, format, sampler, s, t, r)
                                                   : reals(nearest_texel(image, shape, sampler, s, t, r), format);
    return real_colour(channels, format);
}
