// The overloads of read_imagef, read_imageh, read_imagei and read_imageui that take no mipmap level. Each is a thin
// wrapper around a function of sample.h.
#include "builtins/images/sample.h"

#define NARROW(colour) CAST(4, half, colour)

// `kind` is `reals` or `integers`, and `finish` converts the colour to the overload's result type.
#define WITH_SAMPLER(type, geometry, n, name, result, kind, finish)                                                    \
    OVERLOAD result name(read_only type image, sampler_t sampler, int##n at) {                                         \
        return finish(__image_fetch_##kind(DESCRIBE(image, geometry), __weft_handle(sampler), XYZ_##geometry(at)));    \
    }                                                                                                                  \
    OVERLOAD result name(read_only type image, sampler_t sampler, float##n at) {                                       \
        return finish(__image_sample_##kind(DESCRIBE(image, geometry), __weft_handle(sampler), XYZ_##geometry(at)));   \
    }

#define WITHOUT_SAMPLER(type, geometry, n, access, name, result, kind, finish)                                         \
    OVERLOAD result name(access type image, int##n at) {                                                               \
        return finish(__image_fetch_##kind(DESCRIBE(image, geometry), WEFT_ADDRESS_NONE, XYZ_##geometry(at)));         \
    }

#define READS(EACH_SAMPLED_IMAGE, EACH_IMAGE, ...)                                                                     \
    EACH_SAMPLED_IMAGE(WITH_SAMPLER, __VA_ARGS__)                                                                      \
    EACH_IMAGE(WITHOUT_SAMPLER, read_only, __VA_ARGS__)                                                                \
    EACH_IMAGE(WITHOUT_SAMPLER, read_write, __VA_ARGS__)

READS(EACH_SAMPLED_COLOUR_IMAGE, EACH_COLOUR_IMAGE, read_imagef, float4, reals, as_float4)
READS(EACH_SAMPLED_COLOUR_IMAGE, EACH_COLOUR_IMAGE, read_imageh, half4, reals, NARROW)
READS(EACH_SAMPLED_COLOUR_IMAGE, EACH_COLOUR_IMAGE, read_imagei, int4, integers, as_int4)
READS(EACH_SAMPLED_COLOUR_IMAGE, EACH_COLOUR_IMAGE, read_imageui, uint4, integers, as_uint4)
READS(EACH_DEPTH_IMAGE, EACH_DEPTH_IMAGE, read_imagef, float, reals, RED)
