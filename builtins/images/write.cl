// The overloads of write_imagef, write_imageh, write_imagei and write_imageui. Each puts a colour's components in the
// format's order, converts them to its channel type, and stores the pixel in one access. A write outside the image does
// nothing.
#include "builtins/images/formats.h"
#include "builtins/images/types.h"

#define PICK_CHANNELS(order, count, c0, c1, c2, c3, srgb)                                                              \
    case CLK_##order:                                                                                                  \
        return (uint4)(colour[c0], count > 1 ? colour[c1] : 0, count > 2 ? colour[c2] : 0, count > 3 ? colour[c3] : 0);

// Gives the colour's components in the order in which the format stores them, followed by zeros.
INLINE uint4 pick_channels(uint4 colour, uint format) {
    switch (order_code(format)) { WEFT_CHANNEL_ORDERS(PICK_CHANNELS) }
    return 0;
}

// `fields` have no bits outside the type's mask.
INLINE void store_fields(global uchar *row, int x, uint4 fields, uint format) {
    uint4 words = fields << type_of(format)->shift;
    uint low = words.x | words.y, high = words.z | words.w;
    switch (pixel_size(format)) {
    case 1: ((global Pixel1 *)row)[x] = words.x; break;
    case 2: ((global Pixel2 *)row)[x] = low | high; break;
    case 4: ((global Pixel4 *)row)[x] = low | high; break;
    case 8: ((global Pixel8 *)row)[x] = type_of(format)->bytes == 4 ? words.xy : (uint2)(low, high); break;
    default: ((global Pixel16 *)row)[x] = words;
    }
}

INLINE void store(const global WeftImage *image, Geometry geometry, uint format, int x, int y, int z, uint4 channels) {
    uint inside =
        within(x, image->width) & (uint)within(y, y_extent(image, geometry)) & within(z, z_extent(image, geometry));
    if (inside) store_fields(row_address(image, y, z), x, channels & type_of(format)->mask, format);
}

// Converts a linear value from 0 to 1 into an sRGB value from 0 to 255. A polynomial in the fourth root stands in for
// the power law, and is within 0.01 of it.
INLINE float linear_to_srgb(float c) {
    float root = sqrt(sqrt(c));
    float fit = mad(root, 20.7392714f, -85.5578164f);
    fit = mad(root, fit, 286.292598f);
    fit = mad(root, fit, 50.0096257f);
    fit = mad(root, fit, -16.4750516f);
    return c < 0.0031308f ? c * (12.92f * 255) : fit;
}

// The addition rounds to the nearest even integer, and leaves it in the low bits in two's complement.
INLINE uint4 round_to_bits(float4 x) { return as_uint4(x + 0x1.8p23f); }

INLINE uint4 to_unorm(float4 c, uint format) {
    c = AT_LEAST(c, 0.0f);
    c = AT_MOST(c, 1.0f);
    float4 scaled = c * type_of(format)->one;
    if (order_of(format)->srgb) scaled.xyz = (float3)(linear_to_srgb(c.x), linear_to_srgb(c.y), linear_to_srgb(c.z));
    return round_to_bits(scaled);
}

INLINE uint4 to_snorm(float4 c, float4 one) {
    float4 scaled = c == c ? c * one : 0.0f;
    scaled = AT_LEAST(scaled, -one - 1);
    return round_to_bits(AT_MOST(scaled, one));
}

INLINE uint4 to_halves(float4 c) {
    ushort4 halves;
    vstore_half4_rte(c, 0, (private half *)&halves);
    return convert_uint4(halves);
}

INLINE uint4 encode(float4 channels, uint format) {
    constant ChannelType *type = type_of(format);
    if (type->kind == WEFT_REAL) return type->bytes == 4 ? as_uint4(channels) : to_halves(channels);
    return type->kind == WEFT_SNORM ? to_snorm(channels, type->one) : to_unorm(channels, format);
}

INLINE uint4 saturate(uint4 channels, constant ChannelType *type) {
    if (type->kind != WEFT_SIGNED) return min(channels, type->mask);
    int largest = type->sign - 1;
    return as_uint4(clamp(as_int4(channels), ~largest, largest));
}

SPECIALISED void __image_write_reals(const global WeftImage *image, Geometry geometry, uint format, int x, int y, int z,
                                     float4 colour) {
    store(image, geometry, format, x, y, z, encode(as_float4(pick_channels(as_uint4(colour), format)), format));
}

SPECIALISED void __image_write_integers(const global WeftImage *image, Geometry geometry, uint format, int x, int y,
                                        int z, uint4 colour) {
    store(image, geometry, format, x, y, z, saturate(pick_channels(colour, format), type_of(format)));
}

#define WRITE_TO_LEVEL(kind, colour_type)                                                                              \
    SPECIALISED void __image_write_level_##kind(const global WeftImage *image, Geometry geometry, uint format, int x,  \
                                                int y, int z, uint level, colour_type colour) {                        \
        if (level <= image->last_level) __image_write_##kind(image + level, geometry, format, x, y, z, colour);        \
    }
WRITE_TO_LEVEL(reals, float4)
WRITE_TO_LEVEL(integers, uint4)

// `kind` is `reals` or `integers`, and `prepare` converts the overload's colour to float4 or uint4 to match.
#define WRITE(type, geometry, n, access, name, colour_type, kind, prepare)                                             \
    OVERLOAD void name(access type image, int##n at, colour_type colour) {                                             \
        __image_write_##kind(DESCRIBE(image, geometry), XYZ_##geometry(at), prepare(colour));                          \
    }
#define WRITE_WITH_LEVEL(type, geometry, n, name, colour_type, kind, prepare)                                          \
    OVERLOAD void name(write_only type image, int##n at, int level, colour_type colour) {                              \
        __image_write_level_##kind(DESCRIBE(image, geometry), XYZ_##geometry(at), level, prepare(colour));             \
    }
#define WIDEN(colour) CAST(4, float, colour)
#define WRITES(EACH_IMAGE, ...) EACH_IMAGE(WRITE, write_only, __VA_ARGS__) EACH_IMAGE(WRITE, read_write, __VA_ARGS__)
#define COLOUR_WRITES(...)                                                                                             \
    WRITES(EACH_COLOUR_IMAGE, __VA_ARGS__) EACH_SAMPLED_COLOUR_IMAGE(WRITE_WITH_LEVEL, __VA_ARGS__)

COLOUR_WRITES(write_imagef, float4, reals, as_float4)
COLOUR_WRITES(write_imagei, int4, integers, as_uint4)
COLOUR_WRITES(write_imageui, uint4, integers, as_uint4)
WRITES(EACH_COLOUR_IMAGE, write_imageh, half4, reals, WIDEN)
WRITES(EACH_DEPTH_IMAGE, write_imagef, float, reals, (float4))
EACH_DEPTH_IMAGE(WRITE_WITH_LEVEL, write_imagef, float, reals, (float4))
