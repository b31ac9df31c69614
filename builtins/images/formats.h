// Tables that describe each image format to the code that reads and writes pixels: where the channels lie in a pixel,
// and how they are scaled. A format is an integer that holds a channel order and a channel type. If it is a constant,
// so is every look-up here. Otherwise a look-up is one load for all lanes.
#pragma once

#include "builtins/images/types.h"
#include "contracts/image_formats.h"

// A pixel's channels are bit fields of its 32-bit words. The vectors list them in the order in which they are stored.
typedef struct ChannelType {
    uint4 shift, mask;
    float4 one;  // the number that stands for 1.0
    float4 step; // its reciprocal, which times `one` rounds to exactly 1 for every type
    uint sign;   // the sign bit of a two's complement field, or zero
    uint bytes;  // of a channel, or of the pixel if it is packed
    bool packed;
    WeftChannelKind kind;
} ChannelType;

typedef struct ChannelOrder {
    uint channels;
    bool srgb;
} ChannelOrder;

#define ONES(bits) (uint)((1ul << (bits)) - 1)
#define STEP(bits) ((bits) ? 1.0f / ONES(bits) : 0.0f)
#define IS_SIGNED(kind) (kind == WEFT_SNORM || kind == WEFT_SIGNED)
#define FRACTION_BITS(kind, bits) (kind == WEFT_UNORM ? (bits) : kind == WEFT_SNORM ? (bits) - 1 : 1)

#define PLAIN_TYPE(type, its_kind, size)                                                                               \
    [CLK_##type - CLK_SNORM_INT8] = {                                                                                  \
        .shift = (uint4)(0, 8 * size % 32, 16 * size % 32, 24 * size % 32),                                            \
        .mask = ONES(8 * size),                                                                                        \
        .one = (float)ONES(FRACTION_BITS(its_kind, 8 * size)),                                                         \
        .step = STEP(FRACTION_BITS(its_kind, 8 * size)),                                                               \
        .sign = IS_SIGNED(its_kind) ? 1u << (8 * size - 1) : 0,                                                        \
        .bytes = size,                                                                                                 \
        .kind = its_kind,                                                                                              \
    },
#define PACKED_TYPE(type, size, r, g, b, a)                                                                            \
    [CLK_##type - CLK_SNORM_INT8] = {                                                                                  \
        .shift = (uint4)(g + b + a, b + a, a, 0),                                                                      \
        .mask = (uint4)(ONES(r), ONES(g), ONES(b), ONES(a)),                                                           \
        .one = (float4)(ONES(r), ONES(g), ONES(b), ONES(a)),                                                           \
        .step = (float4)(STEP(r), STEP(g), STEP(b), STEP(a)),                                                          \
        .bytes = size,                                                                                                 \
        .packed = true,                                                                                                \
        .kind = WEFT_UNORM,                                                                                            \
    },
static constant ChannelType channel_types[] = {WEFT_CHANNEL_TYPES(PLAIN_TYPE) WEFT_PACKED_TYPES(PACKED_TYPE)};

#define ORDER(order, channels, c0, c1, c2, c3, srgb) [CLK_##order - CLK_R] = {channels, srgb},
static constant ChannelOrder channel_orders[] = {WEFT_CHANNEL_ORDERS(ORDER)};

INLINE uint order_code(uint format) { return format >> 16; }
INLINE uint type_code(uint format) { return format & 0xffff; }

INLINE constant ChannelOrder *order_of(uint format) { return &channel_orders[order_code(format) - CLK_R]; }
INLINE constant ChannelType *type_of(uint format) { return &channel_types[type_code(format) - CLK_SNORM_INT8]; }

INLINE uint pixel_size(uint format) {
    return type_of(format)->bytes * (type_of(format)->packed ? 1 : order_of(format)->channels);
}

// The types with which a whole pixel is loaded or stored. The host program's memory may have any alignment.
#define PIXEL __attribute__((aligned(1), may_alias))
typedef uchar PIXEL Pixel1;
typedef ushort PIXEL Pixel2;
typedef uint PIXEL Pixel4;
typedef uint2 PIXEL Pixel8;
typedef uint4 PIXEL Pixel16;

// Unlike fmax and fmin, these are single instructions. Like them, they give the limit if x is a NaN.
#define AT_LEAST(x, limit) ((x) > (limit) ? (x) : (limit))
#define AT_MOST(x, limit) ((x) < (limit) ? (x) : (limit))
