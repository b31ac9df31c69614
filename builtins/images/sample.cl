// Reads a colour from an image through a sampler. It finds the pixels that the coordinates select, loads them, and for
// a linear filter blends the 2, 4 or 8 neighbours by their weights.
#include "builtins/images/sample.h"

#include "builtins/images/addressing.h"
#include "builtins/images/decode.h"

// Where a pixel is. Unless `inside` is set, the border colour is used instead.
typedef struct Texel {
    const global uchar *row;
    int x;
    bool inside;
} Texel;

INLINE Texel texel(const global WeftImage *image, Index x, Index y, Index z) {
    return (Texel){row_address(image, y.at, z.at), x.at, x.inside && y.inside && z.inside};
}

INLINE Index in_range(int index) { return (Index){index, true}; }

INLINE Texel texel_at(const global WeftImage *image, Geometry geometry, uint sampler, int x, int y, int z) {
    Index row = in_range(0), slice = in_range(0);
    if (geometry & HAS_ROWS) row = clamped(y, image->height, sampler);
    if (geometry & HAS_SLICES) slice = clamped(z, image->depth, sampler);
    if (geometry & HAS_LAYERS) slice = in_range(clamp_to_edge(z, image->layers));
    return texel(image, clamped(x, image->width, sampler), row, slice);
}

INLINE Index layer(const global WeftImage *image, Geometry geometry, float r) {
    return in_range(geometry & HAS_LAYERS ? nearest_layer(r, image->layers) : 0);
}

INLINE Texel nearest_texel(const global WeftImage *image, Geometry geometry, uint sampler, float s, float t, float r) {
    Index row = geometry & HAS_ROWS ? nearest(t, image->height, sampler) : in_range(0);
    Index slice = geometry & HAS_SLICES ? nearest(r, image->depth, sampler) : layer(image, geometry, r);
    return texel(image, nearest(s, image->width, sampler), row, slice);
}

INLINE uint4 integers(Texel texel, uint format) {
    return __image_load_integers(texel.row, texel.x, texel.inside, format);
}

INLINE float4 reals(Texel texel, uint format) { return __image_load_reals(texel.row, texel.x, texel.inside, format); }

// Adds two neighbours in a row to `sum`. The filter is a weighted sum, because the form a + t (b - a) would lose a
// small pixel's value beside a much larger one.
INLINE float4 add_row(float4 sum, float weight, const global WeftImage *image, uint format, Neighbours x, Index y,
                      Index z) {
    sum = mad(reals(texel(image, x.low, y, z), format), weight * x.low_weight, sum);
    return mad(reals(texel(image, x.high, y, z), format), weight * x.high_weight, sum);
}

INLINE float4 add_slice(float4 sum, float weight, const global WeftImage *image, uint format, Neighbours x,
                        Neighbours y, Index z) {
    sum = add_row(sum, weight * y.low_weight, image, format, x, y.low, z);
    return add_row(sum, weight * y.high_weight, image, format, x, y.high, z);
}

INLINE float4 filter_linearly(const global WeftImage *image, Geometry geometry, uint format, uint sampler, float s,
                              float t, float r) {
    float4 zero = -0.0f; // unlike +0, adding -0 changes no value, so the compiler can drop it
    Neighbours x = neighbours(s, image->width, sampler);
    if (!(geometry & HAS_ROWS)) return add_row(zero, 1, image, format, x, in_range(0), layer(image, geometry, r));
    Neighbours y = neighbours(t, image->height, sampler);
    if (!(geometry & HAS_SLICES)) return add_slice(zero, 1, image, format, x, y, layer(image, geometry, r));
    Neighbours z = neighbours(r, image->depth, sampler);
    float4 front = add_slice(zero, z.low_weight, image, format, x, y, z.low);
    return add_slice(front, z.high_weight, image, format, x, y, z.high);
}

SPECIALISED uint4 __image_fetch_integers(const global WeftImage *image, Geometry geometry, uint format, uint sampler,
                                         int x, int y, int z) {
    return integer_colour(integers(texel_at(image, geometry, sampler, x, y, z), format), format);
}

SPECIALISED float4 __image_fetch_reals(const global WeftImage *image, Geometry geometry, uint format, uint sampler,
                                       int x, int y, int z) {
    return real_colour(reals(texel_at(image, geometry, sampler, x, y, z), format), format);
}

SPECIALISED uint4 __image_sample_integers(const global WeftImage *image, Geometry geometry, uint format, uint sampler,
                                          float s, float t, float r) {
    return integer_colour(integers(nearest_texel(image, geometry, sampler, s, t, r), format), format);
}

SPECIALISED float4 __image_sample_reals(const global WeftImage *image, Geometry geometry, uint format, uint sampler,
                                        float s, float t, float r) {
    float4 channels = sampler & WEFT_FILTER_LINEAR ? filter_linearly(image, geometry, format, sampler, s, t, r)
                                                   : reals(nearest_texel(image, geometry, sampler, s, t, r), format);
    return real_colour(channels, format);
}
