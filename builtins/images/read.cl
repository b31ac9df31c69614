// The overloads of read_imagef, read_imageh, read_imagei and read_imageui that take no level.
#include "builtins/images/sample.h"

#define NARROW(colour) CAST(4, half, colour)

#define WITH_SAMPLER(type, shape, n, name, result, kind, finish)                                                       \
    OVERLOAD result name(read_only type image, sampler_t sampler, int##n at) {                                         \
        return finish(__image_fetch_##kind(DESCRIBE(image, shape), __weft_handle(sampler), XYZ_##shape(at)));          \
    }                                                                                                                  \
    OVERLOAD result name(read_only type image, sampler_t sampler, float##n at) {                                       \
        return finish(__image_sample_##kind(DESCRIBE(image, shape), __weft_handle(sampler), XYZ_##shape(at)));         \
    }

#define WITHOUT_SAMPLER(type, shape, n, access, name, result, kind, finish)                                            \
    OVERLOAD result name(access type image, int##n at) {                                                               \
        return finish(__image_fetch_##kind(DESCRIBE(image, shape), WEFT_ADDRESS_NONE, XYZ_##shape(at)));               \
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
