// Turns a pixel in memory into a colour, in two steps. Loading gives the channels in their stored order and unscaled,
// such as 0 to 255 for CL_UNORM_INT8. integer_colour or real_colour then scales them and puts them in RGBA order. A
// filter works between the two steps, so that the second is done once for each sample and not for each pixel.
#pragma once

#include "builtins/images/formats.h"
#include "builtins/images/types.h"

// These load the channels of pixel x of a row. Unless `inside` is set they give zeros, which become the border colour.
// The pixel is read either way, so it must exist.
SPECIALISED uint4 __image_load_integers(const global uchar *row, int x, bool inside, uint format);
SPECIALISED float4 __image_load_reals(const global uchar *row, int x, bool inside, uint format);

#define PLACE_CHANNELS(order, count, c0, c1, c2, c3, srgb)                                                             \
    case CLK_##order:                                                                                                  \
        colour[c0] = channels.s0;                                                                                      \
        if (count > 1) colour[c1] = channels.s1;                                                                       \
        if (count > 2) colour[c2] = channels.s2;                                                                       \
        if (count > 3) colour[c3] = channels.s3;                                                                       \
        break;

INLINE uint4 arrange_colour(uint4 channels, uint opaque, uint format) {
    uint order = order_code(format);
    if (order == CLK_INTENSITY) return channels.s0000;
    if (order == CLK_LUMINANCE) return (uint4)(channels.s000, opaque);
    uint4 colour = (uint4)(0, 0, 0, opaque);
    switch (order) { WEFT_CHANNEL_ORDERS(PLACE_CHANNELS) }
    return colour;
}

INLINE uint4 integer_colour(uint4 channels, uint format) { return arrange_colour(channels, 1, format); }

INLINE float4 real_colour(float4 channels, uint format) {
    return as_float4(arrange_colour(as_uint4(channels * type_of(format)->step), as_uint(1.0f), format));
}
