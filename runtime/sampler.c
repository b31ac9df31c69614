// Turns a sampler's settings into the bits that kernels read.
#include "runtime/sampler.h"

#include "device/kernel_abi.h"
#include "runtime/error.h"

static uint32_t addressing_bits(cl_addressing_mode mode) {
    switch (mode) {
    case CL_ADDRESS_CLAMP_TO_EDGE: return WEFT_ADDRESS_CLAMP_TO_EDGE;
    case CL_ADDRESS_CLAMP: return WEFT_ADDRESS_CLAMP;
    case CL_ADDRESS_REPEAT: return WEFT_ADDRESS_REPEAT;
    case CL_ADDRESS_MIRRORED_REPEAT: return WEFT_ADDRESS_MIRRORED_REPEAT;
    default: return WEFT_ADDRESS_NONE;
    }
}

cl_int sampler_create(cl_context context, const SamplerSettings *settings, cl_sampler *created) {
    cl_sampler sampler = object_create(sizeof *sampler, OBJECT_SAMPLER, context, NULL);
    if (!sampler) return OUT_OF_MEMORY(context);
    sampler->settings = *settings;
    sampler->bits = addressing_bits(settings->addressing) | (settings->is_normalised ? WEFT_SAMPLER_NORMALISED : 0) |
                    (settings->filter == CL_FILTER_LINEAR ? WEFT_FILTER_LINEAR : WEFT_FILTER_NEAREST);
    *created = sampler;
    return CL_SUCCESS;
}
