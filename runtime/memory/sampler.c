// Creates samplers, and packs their settings into the 32 bits that a kernel receives.
#include "runtime/memory/sampler.h"

#include "contracts/kernel_abi.h"
#include "runtime/object/error.h"
#include "support/allocate.h"

#include <float.h>

static const struct {
    cl_addressing_mode mode;
    uint32_t bits;
} addressings[] = {
    {CL_ADDRESS_CLAMP_TO_EDGE, WEFT_ADDRESS_CLAMP_TO_EDGE},
    {CL_ADDRESS_CLAMP, WEFT_ADDRESS_CLAMP},
    {CL_ADDRESS_REPEAT, WEFT_ADDRESS_REPEAT},
    {CL_ADDRESS_MIRRORED_REPEAT, WEFT_ADDRESS_MIRRORED_REPEAT},
};

static uint32_t addressing_bits(cl_addressing_mode mode) {
    for (size_t i = 0; i < COUNT_OF(addressings); i++)
        if (addressings[i].mode == mode) return addressings[i].bits;
    return WEFT_ADDRESS_NONE;
}

static cl_addressing_mode addressing_mode(uint32_t bits) {
    for (size_t i = 0; i < COUNT_OF(addressings); i++)
        if (addressings[i].bits == (bits & WEFT_ADDRESS_MASK)) return addressings[i].mode;
    return CL_ADDRESS_NONE;
}

// A level of detail in fixed point, clamped and rounded to the nearest step.
static uint32_t lod_field(float lod) {
    float steps = lod * WEFT_LOD_ONE;
    return steps <= 0 ? 0 : steps >= WEFT_LOD_MASK ? WEFT_LOD_MASK : (uint32_t)(2 * steps + 1) / 2;
}

static uint32_t level_bits(const SamplerSettings *settings) {
    return (settings->level_filter == CL_FILTER_LINEAR ? WEFT_LEVELS_LINEAR : 0) |
           lod_field(settings->lod_min) << WEFT_LOD_MIN_SHIFT | ~lod_field(settings->lod_max) << WEFT_LOD_MAX_SHIFT;
}

static float lod_of_field(uint32_t field) {
    return (field & WEFT_LOD_MASK) == WEFT_LOD_MASK ? FLT_MAX : (float)(field & WEFT_LOD_MASK) / WEFT_LOD_ONE;
}

SamplerSettings sampler_settings_of(uint32_t bits) {
    return (SamplerSettings){.is_normalised = bits & WEFT_SAMPLER_NORMALISED,
                             .addressing = addressing_mode(bits),
                             .filter = bits & WEFT_FILTER_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST,
                             .level_filter = bits & WEFT_LEVELS_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST,
                             .lod_min = lod_of_field(bits >> WEFT_LOD_MIN_SHIFT),
                             .lod_max = lod_of_field(~bits >> WEFT_LOD_MAX_SHIFT)};
}

cl_int sampler_create(cl_context context, const SamplerSettings *settings, cl_sampler *created) {
    cl_sampler sampler = object_create(sizeof *sampler, OBJECT_SAMPLER, context, NULL);
    if (!sampler) return OUT_OF_MEMORY(context);
    sampler->settings = *settings;
    sampler->bits = addressing_bits(settings->addressing) | (settings->is_normalised ? WEFT_SAMPLER_NORMALISED : 0) |
                    (settings->filter == CL_FILTER_LINEAR ? WEFT_FILTER_LINEAR : WEFT_FILTER_NEAREST) |
                    level_bits(settings);
    *created = sampler;
    return CL_SUCCESS;
}
