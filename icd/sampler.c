// The entry points of samplers.
#include "runtime/sampler.h"

#include "icd/info.h"
#include "runtime/context.h"

#include <float.h>
#include <string.h>

// A property holds a float's bits in its low half. C converts a plain number to an integer instead, which cannot be
// mistaken: as bits it would be subnormal.
static float read_lod(cl_sampler_properties value) {
    uint32_t bits = (uint32_t)value;
    float lod;
    memcpy(&lod, &bits, sizeof lod);
    return bits < 1u << (FLT_MANT_DIG - 1) ? (float)bits : lod;
}

// Each value is checked at its full width, before it is narrowed.
static cl_int apply_property(cl_context context, cl_sampler_properties name, cl_sampler_properties value,
                             SamplerSettings *settings) {
    switch (name) {
    case CL_SAMPLER_NORMALIZED_COORDS:
        REQUIRE(value <= CL_TRUE, context, CL_INVALID_VALUE, "normalised coordinates must be CL_TRUE or CL_FALSE");
        settings->is_normalised = value;
        return CL_SUCCESS;
    case CL_SAMPLER_ADDRESSING_MODE:
        REQUIRE(value >= CL_ADDRESS_NONE && value <= CL_ADDRESS_MIRRORED_REPEAT, context, CL_INVALID_VALUE,
                "%#lx is no addressing mode", value);
        settings->addressing = (cl_addressing_mode)value;
        return CL_SUCCESS;
    case CL_SAMPLER_FILTER_MODE:
    case CL_SAMPLER_MIP_FILTER_MODE_KHR:
        REQUIRE(value == CL_FILTER_NEAREST || value == CL_FILTER_LINEAR, context, CL_INVALID_VALUE,
                "%#lx is no filter mode", value);
        *(name == CL_SAMPLER_FILTER_MODE ? &settings->filter : &settings->level_filter) = (cl_filter_mode)value;
        return CL_SUCCESS;
    case CL_SAMPLER_LOD_MIN_KHR: settings->lod_min = read_lod(value); return CL_SUCCESS;
    case CL_SAMPLER_LOD_MAX_KHR: settings->lod_max = read_lod(value); return CL_SUCCESS;
    default: return FAIL(context, CL_INVALID_VALUE, "%#lx is no supported property of a sampler", name);
    }
}

static cl_int create_sampler(cl_context context, const cl_sampler_properties *properties, bool keep_list,
                             cl_sampler *sampler) {
    TRY(context_check_usable(context));
    SamplerSettings settings = {.is_normalised = true,
                                .addressing = CL_ADDRESS_CLAMP,
                                .filter = CL_FILTER_NEAREST,
                                .level_filter = CL_FILTER_NEAREST,
                                .lod_max = FLT_MAX};
    size_t length = 0;
    for (; properties && properties[length]; length += 2) {
        cl_sampler_properties name = properties[length], value = properties[length + 1];
        for (size_t earlier = 0; earlier < length; earlier += 2)
            REQUIRE(properties[earlier] != name, context, CL_INVALID_VALUE, "the property %#lx is given twice", name);
        TRY(apply_property(context, name, value, &settings));
        settings.properties[length] = name;
        settings.properties[length + 1] = value;
    }
    REQUIRE(settings.lod_min <= settings.lod_max, context, CL_INVALID_VALUE,
            "no level of detail lies between %g and %g", settings.lod_min, settings.lod_max);
    settings.property_length = keep_list ? length + 1 : 0;
    return sampler_create(context, &settings, sampler);
}

cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties *properties,
                                         cl_int *errcode_ret) {
    ENTER();
    cl_sampler sampler = NULL;
    set_error(errcode_ret, create_sampler(context, properties, properties != NULL, &sampler));
    return sampler;
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter,
                           cl_int *errcode_ret) {
    ENTER();
    cl_sampler_properties properties[] = {CL_SAMPLER_NORMALIZED_COORDS,
                                          normalized,
                                          CL_SAMPLER_ADDRESSING_MODE,
                                          addressing,
                                          CL_SAMPLER_FILTER_MODE,
                                          filter,
                                          0};
    cl_sampler sampler = NULL;
    set_error(errcode_ret, create_sampler(context, properties, false, &sampler));
    return sampler;
}

cl_int clRetainSampler(cl_sampler sampler) {
    ENTER();
    return object_retain(sampler, OBJECT_SAMPLER);
}

cl_int clReleaseSampler(cl_sampler sampler) {
    ENTER();
    return object_release(sampler, OBJECT_SAMPLER);
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, size_t size, void *value, size_t *size_ret) {
    ENTER();
    REQUIRE_HANDLE(sampler, OBJECT_SAMPLER);
    const InfoSink *sink = &(InfoSink){sampler, size, value, size_ret};
    const SamplerSettings *settings = &sampler->settings;
    switch (name) {
    case CL_SAMPLER_REFERENCE_COUNT: return info_uint(sink, object_reference_count(sampler));
    case CL_SAMPLER_CONTEXT: return info_pointer(sink, sampler->object.context);
    case CL_SAMPLER_NORMALIZED_COORDS: return info_bool(sink, settings->is_normalised);
    case CL_SAMPLER_ADDRESSING_MODE: return info_uint(sink, settings->addressing);
    case CL_SAMPLER_FILTER_MODE: return info_uint(sink, settings->filter);
    case CL_SAMPLER_MIP_FILTER_MODE_KHR: return info_uint(sink, settings->level_filter);
    case CL_SAMPLER_LOD_MIN_KHR: return info_bytes(sink, &settings->lod_min, sizeof(cl_float));
    case CL_SAMPLER_LOD_MAX_KHR: return info_bytes(sink, &settings->lod_max, sizeof(cl_float));
    case CL_SAMPLER_PROPERTIES:
        return info_bytes(sink, settings->properties, settings->property_length * sizeof *settings->properties);
    default: return info_unknown(sink, name);
    }
}
