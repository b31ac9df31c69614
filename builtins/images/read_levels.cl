// The overloads of read_image* for mipmapped images (cl_khr_mipmap_image). They take a level of detail (lod), or derive
// one from gradients. From that they choose one or two levels, and sample each as an image of its own.
#include "builtins/images/formats.h"
#include "builtins/images/sample.h"

INLINE float lod_field(uint bits) { return (bits & WEFT_LOD_MASK) * (1.0f / WEFT_LOD_ONE); }

// Clamps a level of detail to the sampler's bounds, and then to the levels that the image has.
INLINE float clamp_lod(float lod, const global WeftImage *image, uint sampler) {
    lod = AT_LEAST(lod, lod_field(sampler >> WEFT_LOD_MIN_SHIFT));
    lod = AT_MOST(lod, lod_field(~sampler >> WEFT_LOD_MAX_SHIFT));
    return AT_MOST(lod, (float)image->last_level);
}

// Halfway between two levels, the more detailed one is taken.
INLINE const global WeftImage *nearest_level(const global WeftImage *image, uint sampler, float lod) {
    return image + (int)ceil(clamp_lod(lod, image, sampler) - 0.5f);
}

SPECIALISED uint4 __image_sample_levels_integers(const global WeftImage *image, Geometry geometry, uint format,
                                                 uint sampler, float s, float t, float r, float lod) {
    return __image_sample_integers(nearest_level(image, sampler, lod), geometry, format, sampler, s, t, r);
}

SPECIALISED float4 __image_sample_levels_reals(const global WeftImage *image, Geometry geometry, uint format,
                                               uint sampler, float s, float t, float r, float lod) {
    if (!(sampler & WEFT_LEVELS_LINEAR))
        return __image_sample_reals(nearest_level(image, sampler, lod), geometry, format, sampler, s, t, r);
    lod = clamp_lod(lod, image, sampler);
    int level = (int)lod;
    float fraction = lod - level;
    float4 fine = __image_sample_reals(image + level, geometry, format, sampler, s, t, r);
    if (fraction == 0) return fine;
    float4 coarse = __image_sample_reals(image + level + 1, geometry, format, sampler, s, t, r);
    return mad(coarse, fraction, fine * (1 - fraction));
}

// The squared length of a gradient, in pixels of level 0.
INLINE float squared_length(const global WeftImage *image, Geometry geometry, uint sampler, float3 gradient) {
    if (sampler & WEFT_SAMPLER_NORMALISED) gradient *= (float3)(image->width, image->height, image->depth);
    float sum = gradient.x * gradient.x;
    if (geometry & HAS_ROWS) sum = mad(gradient.y, gradient.y, sum);
    return geometry & HAS_SLICES ? mad(gradient.z, gradient.z, sum) : sum;
}

// The level at which the longer gradient spans one pixel.
INLINE float lod_of_gradients(const global WeftImage *image, Geometry geometry, uint sampler, float3 across,
                              float3 down) {
    float first = squared_length(image, geometry, sampler, across),
          second = squared_length(image, geometry, sampler, down);
    return 0.5f * log2(AT_LEAST(first, second));
}

// A gradient has no component for the layer.
typedef float Gradient1D, Gradient1D_ARRAY;
typedef float2 Gradient2D, Gradient2D_ARRAY;
typedef float4 Gradient3D;
INLINE OVERLOAD float3 padded(float gradient) { return (float3)(gradient, 0, 0); }
INLINE OVERLOAD float3 padded(float2 gradient) { return (float3)(gradient, 0); }
INLINE OVERLOAD float3 padded(float4 gradient) { return gradient.xyz; }

#define READ(type, geometry, n, name, result, kind, finish)                                                            \
    OVERLOAD result name(read_only type image, sampler_t sampler, float##n at, float lod) {                            \
        return finish(                                                                                                 \
            __image_sample_levels_##kind(DESCRIBE(image, geometry), __weft_handle(sampler), XYZ_##geometry(at), lod)); \
    }                                                                                                                  \
    OVERLOAD result name(read_only type image, sampler_t sampler, float##n at, Gradient##geometry across,              \
                         Gradient##geometry down) {                                                                    \
        return name(image, sampler, at,                                                                                \
                    lod_of_gradients(__weft_handle(image), GEOMETRY_##geometry, __weft_handle(sampler),                \
                                     padded(across), padded(down)));                                                   \
    }

EACH_SAMPLED_COLOUR_IMAGE(READ, read_imagef, float4, reals, as_float4)
EACH_SAMPLED_COLOUR_IMAGE(READ, read_imagei, int4, integers, as_int4)
EACH_SAMPLED_COLOUR_IMAGE(READ, read_imageui, uint4, integers, as_uint4)
EACH_DEPTH_IMAGE(READ, read_imagef, float, reals, RED)

// These overloads serve SPIR-V's OpImageRead with a level. OpenCL C does not declare them.
#define FETCH(type, geometry, n, name, result, kind, finish)                                                           \
    OVERLOAD result name(read_only type image, int##n at, int level) {                                                 \
        const global WeftImage *first = __weft_handle(image);                                                          \
        return finish(__image_fetch_##kind(first + min((uint)level, first->last_level), GEOMETRY_##geometry,           \
                                           __weft_image_format(first), WEFT_ADDRESS_NONE, XYZ_##geometry(at)));        \
    }

EACH_SAMPLED_COLOUR_IMAGE(FETCH, read_imagef, float4, reals, as_float4)
EACH_SAMPLED_COLOUR_IMAGE(FETCH, read_imagei, int4, integers, as_int4)
EACH_SAMPLED_COLOUR_IMAGE(FETCH, read_imageui, uint4, integers, as_uint4)
