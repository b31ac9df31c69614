// From a pixel in memory to a colour. Filters work on the stored channels, in the format's own units, so that
// scaling and reordering happen once for each sample.
#pragma once

#include "builtins/images/formats.h"
#include "builtins/images/types.h"

// The channels of a row's pixel, or zeros, which are the border's. The pixel must exist either way.
SPECIALISED uint4 __image_load_integers(const global uchar *row, int x, bool inside, uint format);
SPECIALISED float4 __image_load_reals(const global uchar *row, int x, bool inside, uint format);

#define PLACE_CHANNELS(order, count, c0, c1, c2, c3, srgb)                                                             \
    case CLK_##order:                                                                                                  \
        colour[c0] = channels.s0;                                                                                      \
        if (count > 1) colour[c1] = channels.s1;                                                                       \
        if (count > 2) colour[c2] = channels.s2;                                                                       \
        if (count > 3) colour[c3] = channels.s3;                                                                       \
        break;

HELPER uint4 arrange_colour(uint4 channels, uint opaque, uint format) {
    uint order = order_code(format);
    if (order == CLK_INTENSITY) return channels.s0000;
    if (order == CLK_LUMINANCE) return (uint4)(channels.s000, opaque);
    uint4 colour = (uint4)(0, 0, 0, opaque);
    switch (order) { WEFT_CHANNEL_ORDERS(PLACE_CHANNELS) }
    return colour;
}

HELPER uint4 integer_colour(uint4 channels, uint format) { return arrange_colour(channels, 1, format); }

HELPER float4 real_colour(float4 channels, uint format) {
    return as_float4(arrange_colour(as_uint4(channels * type_of(format)->step), as_uint(1.0f), format));
}
