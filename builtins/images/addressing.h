// What a sampler does along one axis. Every index that comes out lies in the image, whatever goes in.
#pragma once

#include "builtins/images/formats.h"
#include "builtins/images/types.h"

typedef struct Index {
    int at;
    bool inside; // if not, the border stands in for the pixel
} Index;

// The two neighbours that a linear filter blends.
typedef struct Span {
    Index low, high;
    float low_weight, high_weight;
} Span;

HELPER uint addressing(uint sampler) { return sampler & WEFT_ADDRESS_MASK; }

HELPER int clamp_to_edge(int index, int extent) { return max(min(index, extent - 1), 0); }

// CLK_ADDRESS_NONE clamps to the edge too, so that a broken promise reads no other memory.
HELPER Index clamped(int index, int extent, uint sampler) {
    bool has_border = addressing(sampler) == WEFT_ADDRESS_CLAMP;
    return (Index){clamp_to_edge(index, extent), !has_border || within(index, extent)};
}

// A repeating index is out by one at most, and on a known side.
HELPER Index address_low(int index, int extent, uint sampler) {
    if (addressing(sampler) == WEFT_ADDRESS_REPEAT) return (Index){min((uint)index, (uint)extent - 1), true};
    return clamped(index, extent, sampler);
}

HELPER Index address_high(int index, int extent, uint sampler) {
    if (addressing(sampler) == WEFT_ADDRESS_REPEAT) return (Index){within(index, extent) ? index : 0, true};
    return clamped(index, extent, sampler);
}

// A number that an int can hold.
HELPER float tame(float u) {
    u = AT_LEAST(u, -0x1p30f);
    return AT_MOST(u, 0x1p30f);
}

// A coordinate in pixels, and tame.
HELPER float unnormalise(float s, int extent, uint sampler) {
    switch (addressing(sampler)) {
    case WEFT_ADDRESS_REPEAT: s -= floor(s); break;
    case WEFT_ADDRESS_MIRRORED_REPEAT: s = fabs(s - 2 * rint(0.5f * s)); break;
    default: return tame(sampler & WEFT_SAMPLER_NORMALISED ? s * extent : s);
    }
    return AT_LEAST(s, 0.0f) * extent;
}

HELPER Index nearest(float s, int extent, uint sampler) {
    return address_high((int)floor(unnormalise(s, extent, sampler)), extent, sampler);
}

HELPER Span neighbours(float s, int extent, uint sampler) {
    float u = unnormalise(s, extent, sampler) - 0.5f;
    float whole = floor(u);
    float fraction = u - whole;
    int low = (int)whole;
    return (Span){address_low(low, extent, sampler), address_high(low + 1, extent, sampler), 1 - fraction, fraction};
}

HELPER int nearest_layer(float r, int layers) { return clamp_to_edge((int)rint(tame(r)), layers); }
