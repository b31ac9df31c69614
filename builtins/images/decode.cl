// Loads a pixel of any format and extracts its channels, as integers or as unscaled floats. The pixel is read in one
// access, and each channel is then shifted and masked out of it as the tables in formats.h say.
#include "builtins/images/decode.h"

// Gives, for each channel, the 32-bit word of the pixel that holds it.
INLINE uint4 load_words(const global uchar *row, int x, uint format) {
    switch (pixel_size(format)) {
    case 1: return ((const global Pixel1 *)row)[x];
    case 2: return ((const global Pixel2 *)row)[x];
    case 4: return ((const global Pixel4 *)row)[x];
    case 8: {
        uint2 words = ((const global Pixel8 *)row)[x];
        return (uint4)(words.x, type_of(format)->bytes == 4 ? words.y : words.x, words.yy);
    }
    default: return ((const global Pixel16 *)row)[x];
    }
}

SPECIALISED uint4 __image_load_integers(const global uchar *row, int x, bool inside, uint format) {
    constant ChannelType *type = type_of(format);
    uint4 fields = (load_words(row, x, format) & -(uint)inside) >> type->shift & type->mask;
    return (fields ^ type->sign) - type->sign;
}

// Converts an sRGB value to a linear one, both on a scale of 0 to 255. A polynomial stands in for the power law. Its
// relative error is under 2^-16, and it is exact at 255.
INLINE float srgb_to_linear(float encoded) {
    float c = encoded * (1.0f / 255);
    float fit = mad(c, 0.188487594f, -0.615437838f);
    fit = mad(c, fit, 0.852050415f);
    fit = mad(c, fit, -0.694413374f);
    fit = mad(c, fit, 0.444853471f);
    fit = mad(c, fit, -0.487269849f);
    fit = mad(c, fit, -0.963266075f);
    fit = mad(c, fit, 0.000841426763f);
    return c <= 0.04045f ? encoded * (1 / 12.92f) : mad(255 - encoded, fit, encoded);
}

INLINE float4 from_halves(int4 bits) {
    ushort4 halves = convert_ushort4(bits);
    return vload_half4(0, (const private half *)&halves);
}

SPECIALISED float4 __image_load_reals(const global uchar *row, int x, bool inside, uint format) {
    constant ChannelType *type = type_of(format);
    int4 fields = as_int4(__image_load_integers(row, x, inside, format));
    if (type->kind == WEFT_REAL) return type->bytes == 4 ? as_float4(fields) : from_halves(fields);
    float4 unscaled = convert_float4(fields);
    if (type->kind == WEFT_SNORM) return AT_LEAST(unscaled, -type->one);
    if (!order_of(format)->srgb) return unscaled;
    return (float4)(srgb_to_linear(unscaled.x), srgb_to_linear(unscaled.y), srgb_to_linear(unscaled.z), unscaled.w);
}
