// Creates samplers, and packs their settings into the 32 bits that a kernel receives.
#include "runtime/memory/sampler.h"

#include "contracts/kernel_abi.h"
#include "runtime/object/error.h"

static uint32_t addressing_bits(cl_addressing_mode mode) {
    switch (mode) {
    case CL_ADDRESS_CLAMP_TO_EDGE: return WEFT_ADDRESS_CLAMP_TO_EDGE;
    case CL_ADDRESS_CLAMP: return WEFT_ADDRESS_CLAMP;
    case CL_ADDRESS_REPEAT: return WEFT_ADDRESS_REPEAT;
    case CL_ADDRESS_MIRRORED_REPEAT: return WEFT_ADDRESS_MIRRORED_REPEAT;
    default: return WEFT_ADDRESS_NONE;
    }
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
