// The sampler object: the settings that the host program gave, and their encoding for kernels.
#pragma once

#include "runtime/object/object.h"

typedef struct SamplerSettings {
    bool is_normalised;
    cl_addressing_mode addressing;
    cl_filter_mode filter, level_filter;
    float lod_min, lod_max;
    PropertyList properties;
} SamplerSettings;

struct _cl_sampler {
    Object object;
    SamplerSettings settings;
    uint32_t bits; // what a kernel receives
};

// Settings that give these bits, without properties.
SamplerSettings sampler_settings_of(uint32_t bits);

cl_int sampler_create(cl_context context, const SamplerSettings *settings, cl_sampler *created);
