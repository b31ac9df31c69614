// Samplers.
#pragma once

#include "runtime/object.h"

enum { LONGEST_SAMPLER_PROPERTIES = 13 }; // six pairs and the final zero

typedef struct SamplerSettings {
    bool is_normalised;
    cl_addressing_mode addressing;
    cl_filter_mode filter, level_filter;
    float lod_min, lod_max;
    cl_sampler_properties properties[LONGEST_SAMPLER_PROPERTIES]; // as given
    size_t property_length;
} SamplerSettings;

struct _cl_sampler {
    Object object;
    SamplerSettings settings;
    uint32_t bits; // what a kernel receives
};

cl_int sampler_create(cl_context context, const SamplerSettings *settings, cl_sampler *created);
