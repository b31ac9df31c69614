// Applies a sampler's addressing mode along one axis, to turn a coordinate into the index of a pixel, or of the two
// pixels that a linear filter blends. Every index lies within the image, even for an infinite or NaN coordinate.
#pragma once

#include "builtins/images/formats.h"
#include "builtins/images/types.h"

typedef struct Index {
    int at;
    bool inside; // if not, the border colour is used instead of the pixel
} Index;

// The two neighbours that a linear filter blends.
typedef struct Neighbours {
    Index low, high;
    float low_weight, high_weight;
} Neighbours;

INLINE uint addressing(uint sampler) { return sampler & WEFT_ADDRESS_MASK; }

INLINE int clamp_to_edge(int index, int extent) { return max(min(index, extent - 1), 0); }

// CLK_ADDRESS_NONE clamps to the edge too, so that a coordinate out of range reads no other memory.
INLINE Index clamped(int index, int extent, uint sampler) {
    bool has_border = addressing(sampler) == WEFT_ADDRESS_CLAMP;
    return (Index){clamp_to_edge(index, extent), !has_border || within(index, extent)};
}

// With CLK_ADDRESS_REPEAT, the lower neighbour can be out of range only at -1, and the upper one only at `extent`. So
// these two wrap an index without a division.
INLINE Index address_low(int index, int extent, uint sampler) {
    if (addressing(sampler) == WEFT_ADDRESS_REPEAT) return (Index){min((uint)index, (uint)extent - 1), true};
    return clamped(index, extent, sampler);
}

INLINE Index address_high(int index, int extent, uint sampler) {
    if (addressing(sampler) == WEFT_ADDRESS_REPEAT) return (Index){within(index, extent) ? index : 0, true};
    return clamped(index, extent, sampler);
}

// Limits a number so that it can be converted to int. A NaN becomes the lower limit.
INLINE float clamp_to_int_range(float u) {
    u = AT_LEAST(u, -0x1p30f);
    return AT_MOST(u, 0x1p30f);
}

// Converts a coordinate to pixels, within an int's range. The repeating modes are applied here.
INLINE float unnormalise(float s, int extent, uint sampler) {
    switch (addressing(sampler)) {
    case WEFT_ADDRESS_REPEAT: s -= floor(s); break;
    case WEFT_ADDRESS_MIRRORED_REPEAT: s = fabs(s - 2 * rint(0.5f * s)); break;
    default: return clamp_to_int_range(sampler & WEFT_SAMPLER_NORMALISED ? s * extent : s);
    }
    return AT_LEAST(s, 0.0f) * extent;
}

INLINE Index nearest(float s, int extent, uint sampler) {
    return address_high((int)floor(unnormalise(s, extent, sampler)), extent, sampler);
}

INLINE Neighbours neighbours(float s, int extent, uint sampler) {
    float u = unnormalise(s, extent, sampler) - 0.5f;
    float whole = floor(u);
    float fraction = u - whole;
    int low = (int)whole;
    return (Neighbours){address_low(low, extent, sampler), address_high(low + 1, extent, sampler), 1 - fraction,
                        fraction};
}

INLINE int nearest_layer(float r, int layers) { return clamp_to_edge((int)rint(clamp_to_int_range(r)), layers); }
