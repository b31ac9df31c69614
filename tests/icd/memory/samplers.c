// Tests creating samplers and querying their properties.
#include "tests/harness/test.h"

static void expect_settings(cl_sampler sampler, cl_bool normalised, cl_addressing_mode addressing,
                            cl_filter_mode filter) {
    assert_int_equal(INFO(cl_bool, clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS), normalised);
    assert_int_equal(INFO(cl_addressing_mode, clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE), addressing);
    assert_int_equal(INFO(cl_filter_mode, clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE), filter);
}

TEST(properties_override_defaults_and_are_kept) {
    cl_sampler_properties given[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0}, kept[8];
    size_t size;
    cl_sampler sampler = NEW(clCreateSamplerWithProperties, context, given);
    expect_settings(sampler, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR);
    OK(clGetSamplerInfo(sampler, CL_SAMPLER_PROPERTIES, sizeof kept, kept, &size));
    assert_int_equal(size, sizeof given);
    assert_memory_equal(kept, given, sizeof given);
    OK(clReleaseSampler(sampler));
}

TEST(the_deprecated_call_has_no_properties) {
    size_t size = 1;
    cl_sampler sampler = NEW(clCreateSampler, context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
    expect_settings(sampler, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
    OK(clGetSamplerInfo(sampler, CL_SAMPLER_PROPERTIES, 0, NULL, &size));
    assert_int_equal(size, 0);
    EXPECT(clReleaseMemObject((cl_mem)sampler), CL_INVALID_MEM_OBJECT);
    OK(clReleaseSampler(sampler));
}

TEST(bad_properties_are_refused) {
    static const cl_sampler_properties lists[][5] = {
        {CL_SAMPLER_CONTEXT, 1},
        {CL_SAMPLER_NORMALIZED_COORDS, 2},
        {CL_SAMPLER_ADDRESSING_MODE, CL_FILTER_LINEAR},
        {CL_SAMPLER_FILTER_MODE, 1ul << 32 | CL_FILTER_LINEAR},
        {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR},
    };
    for (size_t i = 0; i < COUNT(lists); i++)
        EXPECT_REFUSED(CL_INVALID_VALUE, clCreateSamplerWithProperties, context, lists[i]);
}
